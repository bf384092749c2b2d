#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# dist.sh DIR NAME: writes the sources as DIR/NAME.tar.gz. The same sources give the same bytes.
# The tarball lists its files in MANIFEST, so that it can be packed again without git.
set -euo pipefail

mkdir -p "$1"
tarball=$(realpath "$1")/$2.tar.gz
cd "$(dirname "$0")/../../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ -e .git ]; then
	git -c core.quotePath=false ls-files | grep -vx MANIFEST >"$work/MANIFEST"
	time=$(git log -1 --format=%ct)
elif [ -e MANIFEST ]; then
	cp MANIFEST "$work"
	time=$(stat -c %Y MANIFEST)
else
	echo "'make dist' needs a git clone or an unpacked release, for the list of files." >&2
	exit 1
fi
tar --create --format=ustar --owner=0 --group=0 --numeric-owner --mode=a=rX,u+w --hard-dereference \
	--mtime="@${SOURCE_DATE_EPOCH:-$time}" --transform="s,^,$2/,S" --no-recursion \
	--verbatim-files-from --files-from="$work/MANIFEST" -C "$work" MANIFEST | gzip -9n >"$work/tarball"
mv "$work/tarball" "$tarball"
echo "Wrote $1/$2.tar.gz"
