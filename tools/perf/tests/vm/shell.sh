#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shell.sh BUILD: boots a kernel under the model, to a shell with perf and perf brbe.
# It takes KERNEL, FILES, RECORDS, MODES and APPEND from the environment, as make passes them.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=machine.bash
. "$here/machine.bash"

die()
{
	echo "make boot: $*" >&2
	exit 1
}

build=$(realpath -m "$1")
kernel=${KERNEL:-$build/vm/debian/Image}
[ -z "${KERNEL-}" ] || [ -f "$KERNEL" ] || die "KERNEL names no file: $KERNEL"
[ -z "${FILES-}" ] || [ -d "$FILES" ] || die "FILES names no folder: $FILES"
read -ra modes <<<"${MODES-}"
describe_machine "$build" "${RECORDS:-64}" interactive "${modes[@]}"
"$here/build.sh" "$build" qemu initramfs:debian

work=$(mktemp -d "$build/vm/shell.XXXXXX")
# Each run has a folder of its own, so that none replaces what an earlier one recorded.
out=$(mktemp -d "$build/vm/out.XXXXXX")
trap 'rm -rf "$work" "$out/disk"; rmdir "$out" 2>/dev/null || echo "The files of /out are in $out"' EXIT
cp "$build/vm/initramfs/debian.cpio" "$work/initramfs"
if [ -n "${FILES-}" ]; then
	ln -s "$(realpath -- "$FILES")" "$work/files"
	(cd "$work" && find files/ -print0 | cpio --quiet -0 -o -H newc -R 0:0) >>"$work/initramfs"
fi

with_results "$out" "${qemu[@]}" -serial mon:stdio -kernel "$kernel" -initrd "$work/initramfs" \
	-append "$command_line quiet panic=-1 jobs=shell ${APPEND-}"
