#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# debian-arm64.sh DIR [--depends] PACKAGE...: unpacks Debian's arm64 builds of the packages as DIR.
# It asks the machine's own mirrors, needs no root, and installs nothing.
set -euo pipefail

target=$(realpath -m "$1")
shift
work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,cache/archives/partial}
cd "$work"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
	-o Dir::State::status=/dev/null -o "Dir::State::lists=$work/lists"
	-o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
# A mirror of somebody else's may have nothing for arm64.
"${apt[@]}" update || true
if [ "$1" = --depends ]; then
	"${apt[@]}" install -y --download-only --no-install-recommends "${@:2}"
	cp cache/archives/*.deb .
else
	"${apt[@]}" download "$@"
fi
for package in *.deb; do
	dpkg-deb -x "$package" tree
done
mv tree "$target"
