# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# QEMU with the model, and the program that tests the model alone.

# QEMU needs a newer meson than Debian 12 has, and two modules that it lacks.
qemu_python=$vm/python/usr/lib/python3/dist-packages

# configure_qemu SOURCE OUTPUT
configure_qemu()
{
	[ ! -f "$2/build.ninja" ] || return 0
	[ -d "$vm/python" ] || BRBE_DEBIAN_RELEASE=$newer_release "$scripts/debian-arm64.sh" "$vm/python" \
		meson python3-pycotap python3-qemu-qmp
	printf 'CONFIG_%s=y\n' ARM_VIRT VIRTIO_BLK >"$1/configs/devices/aarch64-softmmu/virt.mak"
	mkdir -p "$2"
	(cd "$2" && PYTHONPATH=$qemu_python "$1/configure" --python=/usr/bin/python3 \
		--target-list=aarch64-softmmu --without-default-features --without-default-devices \
		--with-devices-aarch64=virt --disable-download --enable-tcg --enable-fdt=system \
		--disable-install-blobs --disable-docs --disable-tools --disable-debug-info \
		--disable-werror >configure.log 2>&1) || { tail -30 "$2/configure.log"; exit 1; }
}

# qemu_make OUTPUT TARGET...
qemu_make()
{
	if ! PYTHONPATH=$qemu_python ninja -C "$1" -j "$jobs" --quiet "${@:2}" >"$1/log" 2>&1 ||
		grep -q 'target/arm/.*: warning' "$1/log"; then
		tail -30 "$1/log"
		exit 1
	fi
}

part_qemu()
{
	apply qemu
	configure_qemu "$build/src/qemu" "$vm/qemu"
	qemu_make "$vm/qemu" qemu-system-aarch64
}

part_bare_metal()
{
	local name

	for name in model-test unkind-test; do
		"${cross}gcc" -std=gnu11 -Wall -Wextra -Werror -O1 -ffreestanding -nostdlib -static -fno-pie \
			-no-pie -mgeneral-regs-only -mstrict-align -Wl,-N,-Ttext=0x40080000,--build-id=none \
			-Wl,--no-warn-rwx-segments,--defsym=uart=0x9000000 -o "$vm/$name.elf" \
			"$here"/bare-metal/{machine.c,"$name.c",start.S}
	done
}
