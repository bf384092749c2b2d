#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# boot.sh BUILD OUT KERNEL RECORDS JOBS [MODE...]: boots a test guest, and unpacks its results in OUT.
# KERNEL is linux, mainline or debian. JOBS is a list with commas: see guest/init.
set -euo pipefail
# shellcheck source=machine.bash
. "$(dirname "$0")/machine.bash"

vm=$1/vm out=$2 image=$1/vm/$3/arch/arm64/boot/Image
[ "$3" != debian ] || image=$vm/debian/Image
describe_machine "$1" "$4" "${@:6}"

rm -rf "$out"
mkdir -p "$out"
with_results "$out" timeout 900 "${qemu[@]}" -serial "file:$out/console" -monitor none \
	-kernel "$image" -initrd "$vm/initramfs/$3.cpio" -append "$command_line panic=-1 jobs=$5" </dev/null
grep -qE 'reboot: Power down|not syncing: the test asked for it' "$out/console"
