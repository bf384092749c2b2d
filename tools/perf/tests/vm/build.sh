#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# build.sh BUILD PART[:TREE]...: builds parts of the test rig under BUILD/vm, reusing what is there.
# The parts are the functions named part_* in parts/. Some take a tree, as series.sh names them.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
root=$(realpath "$here/../../../..")
scripts=$root/tools/perf/scripts
build=$(realpath -m "$1")
shift
vm=$build/vm
jobs=$(nproc)
cross=aarch64-linux-gnu-
[ "$(uname -m)" != aarch64 ] || cross=
# Its backports have the newest kernel and perf, and what a current QEMU needs to build.
newer_release=trixie
unset MAKEFLAGS MAKELEVEL MFLAGS O V WERROR CFLAGS LDFLAGS
mkdir -p "$vm"

apply()
{
	"$root/kernel-patch/series.sh" apply "$1" "$build"
}

# shellcheck source=parts/sysroot.bash
. "$here/parts/sysroot.bash"
# shellcheck source=parts/qemu.bash
. "$here/parts/qemu.bash"
# shellcheck source=parts/kernel.bash
. "$here/parts/kernel.bash"
# shellcheck source=parts/perf.bash
. "$here/parts/perf.bash"
# shellcheck source=parts/initramfs.bash
. "$here/parts/initramfs.bash"
# shellcheck source=parts/each-patch.bash
. "$here/parts/each-patch.bash"

for part; do
	echo "  VM    $part"
	IFS=: read -r name tree <<<"$part"
	"part_${name//-/_}" "$tree"
done
