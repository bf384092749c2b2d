#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# deb.sh DIR NAME: builds the Debian packages, source and binary, from DIR/NAME.tar.gz into DIR/deb.
set -euo pipefail

unset MAKEFLAGS MAKELEVEL MFLAGS O V WERROR SANITIZE
rm -rf "$1/deb"
mkdir "$1/deb"
tar -xf "$1/$2.tar.gz" -C "$1/deb"
if ! (cd "$1/deb/$2" && dpkg-buildpackage --no-sign) >"$1/deb/build.log" 2>&1; then
	tail -n 30 "$1/deb/build.log" >&2
	echo "The whole log is $1/deb/build.log" >&2
	exit 1
fi
rm -rf "${1:?}/deb/$2"
echo "Wrote" "$1"/deb/perf-brbe_*.deb
