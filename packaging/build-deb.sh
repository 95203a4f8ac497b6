#!/bin/sh
# Builds the Debian package and prints its path. Needs cargo-deb, dpkg-dev and npm.
# Arguments go to `cargo deb`.
set -eu

cd "$(dirname "$0")/.."
generated=packaging/generated

cargo build --release --locked
doorsrv=${CARGO_TARGET_DIR:-target}/release/doorsrv

rm -rf "$generated"
crates/web/assets.sh "$generated/web" >&2
"$doorsrv" generate man >"$generated/doorsrv.1"
for shell in bash zsh fish; do
    "$doorsrv" generate "$shell" >"$generated/doorsrv.$shell"
done

cargo deb --no-build "$@"
