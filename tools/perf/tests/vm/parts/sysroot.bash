# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# Debian's arm64 packages, unpacked for the guests and for linking against.

sysroot=$vm/sysroot
sysroot_cflags="-isystem $sysroot/usr/include -isystem $sysroot/usr/include/aarch64-linux-gnu"
sysroot_ldflags="-L$sysroot/usr/lib/aarch64-linux-gnu -Wl,-rpath-link,$sysroot/lib/aarch64-linux-gnu"
sysroot_ldflags+=":$sysroot/usr/lib/aarch64-linux-gnu"

part_sysroot()
{
	local packages=(busybox-static bash coreutils grep libc6 libgcc-s1 libstdc++6 libtinfo6
		libpcre2-8-0 libelf1 libelf-dev zlib1g zlib1g-dev libtraceevent1 libtraceevent-dev
		libcmocka0 libcmocka-dev libzstd1 libzstd-dev)
	local link

	[ "$(cat "$sysroot/packages" 2>/dev/null)" != "${packages[*]}" ] || return 0
	rm -rf "$sysroot"
	"$scripts/debian-arm64.sh" "$sysroot" "${packages[@]}"
	find "$sysroot" -type l -lname '/*' | while read -r link; do
		ln -sfn "$sysroot$(readlink "$link")" "$link"
	done
	echo "${packages[*]}" >"$sysroot/packages"
}

# Debian's newest kernel and perf, as they come.
part_debian()
{
	local -x BRBE_DEBIAN_RELEASE=$newer_release

	[ -d "$vm/debian/perf" ] || "$scripts/debian-arm64.sh" "$vm/debian/perf" --depends linux-perf >/dev/null
	[ -d "$vm/debian/kernel" ] || "$scripts/debian-kernel.sh" "$vm/debian/kernel"
	ln -sf "$(find "$vm/debian/kernel" -type f -name 'vmlinuz*')" "$vm/debian/Image"
}
