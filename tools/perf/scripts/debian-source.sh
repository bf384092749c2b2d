#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# debian-source.sh PACKAGE DIR: unpacks a Debian source package as DIR.
# It asks the machine's own mirrors, needs no deb-src line and no root, and changes no setting.
set -euo pipefail

work=$(mktemp -d "$(realpath -m "$2").XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{parts,lists/partial,cache}
shopt -s nullglob
for file in /etc/apt/sources.lis[t] /etc/apt/sources.list.d/*.{list,sources}; do
	sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$work/parts/${file##*/}"
done
apt=(apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work/parts"
	-o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
# A mirror of somebody else's may have no sources.
"${apt[@]}" update || true
(cd "$work" && "${apt[@]}" source --download-only "$1")
dpkg-source -x "$work"/*.dsc "$work/tree" >/dev/null 2>"$work/log" || { cat "$work/log" >&2; exit 1; }
mv "$work/tree" "$2"
