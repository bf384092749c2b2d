# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The guests' files: one set for each of the kernels linux, mainline and debian.

libraries=lib/aarch64-linux-gnu

guest_gcc()
{
	"${cross}gcc" -std=gnu11 -Wall -Wextra -Werror -O1 -g "$@"
}

# What every guest has, in $top.
add_common_files()
{
	local workloads=$here/../workloads

	part_sysroot
	mkdir -p "$top"/{bin,patched,modules,dev,proc,sys,tmp,out,"$libraries"}
	# shellcheck disable=SC2086 # lists of flags
	guest_gcc -D_GNU_SOURCE $sysroot_cflags -o "$top/bin/driver-test" "$here"/guest/*.[cS] \
		$sysroot_ldflags -lcmocka
	guest_gcc -o "$top/bin/exceptions" "$workloads/exceptions.c"
	guest_gcc -o "$top/bin/service" "$workloads/spin.c"
	guest_gcc -nostdlib -static -DROUNDS=500000 -o "$top/bin/barriers" "$workloads/barriers.c"
	clang-22 --target=aarch64-linux-gnu -fuse-ld=lld -O2 -g -fpseudo-probe-for-profiling \
		-o "$top/bin/calc" "$workloads/calc.c"
	cp "$here"/guest/{init,jobs.sh} "$top"
	cp "$sysroot"/bin/{busybox,bash,mktemp,grep} "$top/bin"
	"$root/tools/perf/packaging/cross-arm64.sh" "$vm/arm64" -j "$jobs" "$vm/arm64/perf-brbe" >/dev/null
	"${cross}strip" -o "$top/bin/perf-brbe" "$vm/arm64/perf-brbe"
	cp -L "$vm"/arm64/sysroot/{,usr/}"$libraries"/*.so.? "$vm/arm64/sysroot/$libraries/libbz2.so.1.0" \
		"$top/$libraries"
	cp -L "$sysroot"/{,usr/}"$libraries"/*.so.? "$top/$libraries"
	cp -L "$sysroot/lib/ld-linux-aarch64.so.1" "$top/lib"
}

# add_libraries ROOT FILE: the libraries that the file needs, and theirs. They replace older ones.
add_libraries()
{
	local name

	for name in $(readelf -d "$2" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
		! cmp -s "$1/$libraries/$name" "$top/$libraries/$name" || continue
		cp -L "$1/$libraries/$name" "$top/$libraries"
		add_libraries "$1" "$1/$libraries/$name"
	done
}

add_debian_perf()
{
	local from=$vm/debian/perf/usr

	part_debian
	cp "$from/bin/perf" "$top/bin"
	cp -L "$from/lib/ld-linux-aarch64.so.1" "$top/lib"
	add_libraries "$from" "$from/bin/perf"
}

add_linux_files()
{
	local tests=$vm/stock-source/tools/perf/tests/shell

	"${cross}strip" -g -o "$top/bin/perf" "$vm/stock-perf/perf"
	"${cross}strip" -g -o "$top/patched/perf" "$vm/arm64-perf/perf"
	cp "$vm"/linux-modules/*.ko "$top/modules"
	mkdir -p "$top/tests/lib"
	cp "$tests/test_brstack.sh" "$top/tests"
	cp "$tests/lib/perf_has_symbol.sh" "$top/tests/lib"
}

add_mainline_files()
{
	add_debian_perf
	"${cross}strip" -g -o "$top/patched/perf" "$vm/arm64-mainline-perf/perf"
	cp "$vm"/mainline-modules/*.ko "$top/modules"
}

add_debian_files()
{
	local modules name

	add_debian_perf
	modules=$(echo "$vm"/debian/kernel/usr/lib/modules/*)
	mkdir "$top/modules/${modules##*/}"
	for name in virtio_mmio virtio_blk; do
		find "$modules" -name "$name.ko.xz" -exec xz -dc {} + >"$top/modules/${modules##*/}/$name.ko"
	done
}

part_initramfs()
{
	local top=$vm/initramfs/$1

	rm -rf "$top"
	add_common_files
	"add_$1_files"
	(cd "$top" && find . | cpio --quiet -o -H newc -R 0:0) >"$top.cpio"
}
