#!/bin/sh
# Installs the pinned xterm.js, with its licences, in a folder for doorsrv to serve. Needs npm.
set -eu

if [ $# -ne 1 ]; then
    echo "usage: $0 FOLDER" >&2
    exit 2
fi
out=$1
here=$(dirname "$0")

# A folder of its own leaves the source tree, and a developer's node_modules, as they are.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here/package.json" "$here/package-lock.json" "$work"
(cd "$work" && npm ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error)

from=$work/node_modules/@xterm
install -d "$out"
install -m 644 "$from/xterm/lib/xterm.js" "$from/xterm/css/xterm.css" \
    "$from/addon-canvas/lib/addon-canvas.js" "$out"
install -m 644 "$from/xterm/LICENSE" "$out/LICENSE.xterm"
install -m 644 "$from/addon-canvas/LICENSE" "$out/LICENSE.addon-canvas"
