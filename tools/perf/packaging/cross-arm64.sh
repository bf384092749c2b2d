#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# cross-arm64.sh DIR [MAKE-ARGUMENT...]: runs make for arm64, building in DIR.
# Debian's arm64 libraries are unpacked as DIR/sysroot, so the host's packages stay as they are.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../../..")
build=$(realpath -m "$1")
sysroot=$build/sysroot
shift

# An absolute link, such as libz.so, would lead out of the sysroot.
make_links_relative()
{
	local link

	find "$1" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$1$(readlink "$link")" "$link"
	done
}

read -ra packages < <("$root/tools/perf/scripts/deps.sh" list libraries)
if [ "$(cat "$sysroot/packages" 2>/dev/null)" != "${packages[*]}" ]; then
	echo "Unpacking Debian's arm64 libraries as $sysroot"
	mkdir -p "$build"
	rm -rf "$sysroot" "$sysroot.new"
	"$root/tools/perf/scripts/debian-arm64.sh" "$sysroot.new" --depends "${packages[@]}" \
		libcmocka-dev >/dev/null
	make_links_relative "$sysroot.new"
	echo "${packages[*]}" >"$sysroot.new/packages"
	mv "$sysroot.new" "$sysroot"
fi

export PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_PATH=
export PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig:$sysroot/usr/share/pkgconfig
export ELFUTILS=$build/elfutils
"$root/tools/perf/scripts/debian-elfutils.sh" "$ELFUTILS" arm64
# The cross compiler would take bits/ from its own C library, and the other headers from this one.
compiler="aarch64-linux-gnu-gcc --sysroot=$sysroot -isystem $sysroot/usr/include/aarch64-linux-gnu"
compiler+=" -isystem $sysroot/usr/include"
exec make --no-print-directory -C "$root" O="$build" CC="$compiler" \
	AR=aarch64-linux-gnu-ar EMULATOR="qemu-aarch64 -L $sysroot" "$@"
