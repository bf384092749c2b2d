#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# debian-source.sh PACKAGE DIR: unpacks a Debian source package as DIR. It needs no deb-src line.
set -euo pipefail
# shellcheck source=private-apt.bash
. "$(dirname "$0")/private-apt.bash"

enter_work "$2"
shopt -s nullglob
[ -n "${BRBE_DEBIAN_RELEASE-}" ] || cp /etc/apt/sources.lis[t] /etc/apt/sources.list.d/*.{list,sources} parts
sed -Ei 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' parts/*
apt+=(-o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work/parts")
# A mirror of somebody else's may have no sources.
"${apt[@]}" update || true
"${apt[@]}" source --download-only "$1"
dpkg-source -x ./*.dsc tree >/dev/null 2>log || { cat log >&2; exit 1; }
mv tree "$target"
