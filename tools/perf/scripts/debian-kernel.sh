#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# debian-kernel.sh DIR: unpacks Debian's newest arm64 kernel and its modules as DIR.
set -euo pipefail
# shellcheck source=private-apt.bash
. "$(dirname "$0")/private-apt.bash"

enter_work "$1"
apt+=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
"${apt[@]}" update
"${apt[@]}" download linux-image-arm64
release=$(dpkg-deb -f ./*.deb Depends | grep -oP 'linux-image-\K[^ ,]+')
"${apt[@]}" download "linux-binary-$release" "linux-modules-$release"
unpack
mv tree "$target"
