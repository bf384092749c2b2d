#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# boot.sh BUILD OUT RECORDS JOBS [MODE...]: boots the test guest, and unpacks its results in OUT.
# JOBS is a list with commas: see guest/init. The modes are vhe, nvhe, acpi, late-cpu and race.
set -euo pipefail

vm=$1/vm out=$2 records=$3
command_line="console=ttyAMA0 panic=-1 records=$records jobs=$4"
machine=virt,gic-version=3 firmware=() clock=(-icount "shift=0,sleep=off")
for mode in "${@:5}"; do
	case $mode in
	vhe) machine+=,virtualization=on ;;
	nvhe) machine+=,virtualization=on command_line+=" kvm-arm.mode=nvhe" ;;
	acpi) firmware=(-bios /usr/share/qemu-efi-aarch64/QEMU_EFI.fd) ;;
	late-cpu) command_line+=" maxcpus=1" ;;
	race) clock=() ;;
	*) echo "boot.sh: no such mode: $mode" >&2 && exit 2 ;;
	esac
done

rm -rf "$out"
mkdir -p "$out"
truncate -s 256M "$out/disk"
timeout 1200 "$vm/qemu/qemu-system-aarch64" -M "$machine" -smp 2 -m 1G "${firmware[@]}" "${clock[@]}" \
	-cpu "max,pauth=off,sve=off,brbe-records=$records" -nic none -no-reboot -display none \
	-serial "file:$out/console" -monitor none -kernel "$vm/linux/arch/arm64/boot/Image" \
	-initrd "$vm/initramfs.cpio" -append "$command_line" \
	-drive "if=none,id=out,format=raw,file=$out/disk" -device virtio-blk-device,drive=out </dev/null
tar -C "$out" -xf "$out/disk"
rm "$out/disk"
grep -q 'reboot: Power down' "$out/console"
