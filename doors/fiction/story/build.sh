#!/bin/sh
# Compiles the built-in adventure, with Debian's inform6-compiler and inform6-library.
# Usage: build.sh [OUT]    OUT defaults to adventure.z5, beside this script.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
out=${1:-$here/adventure.z5}
library=${INFORM_LIBRARY:-/usr/share/inform6/library}

if ! command -v inform6 >/dev/null; then
    echo "build.sh: inform6 is not on the PATH: install inform6-compiler" >&2
    exit 1
fi
if [ ! -f "$library/parser.h" ]; then
    echo "build.sh: no parser.h in $library: install inform6-library, or set INFORM_LIBRARY" >&2
    exit 1
fi

# The compiler gives its own meaning to some file names, and a failed build must leave OUT
# alone, so it writes to a plain name elsewhere.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$here" && inform6 -v5 "+include_path=$library" adventure.inf "$work/adventure.z5")
cp -- "$work/adventure.z5" "$out"
