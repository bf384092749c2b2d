# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# perf from the kernels' trees, stock and patched.

# perf_make SOURCE OUTPUT OPTION...
perf_make()
{
	mkdir -p "$2"
	make -s -C "$1/tools/perf" O="$2" -j "$jobs" WERROR=0 NO_JEVENTS=1 NO_LIBBPF=1 NO_LIBPERL=1 \
		NO_SLANG=1 NO_JVMTI=1 NO_LIBLLVM=1 NO_RUST=1 NO_SHELLCHECK=1 "${@:3}" "$2/perf" >"$2/log" 2>&1 ||
		{ tail -30 "$2/log"; exit 1; }
}

arm64_perf_make()
{
	PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig \
		perf_make "$1" "$2" ARCH=arm64 CROSS_COMPILE="$cross" PKG_CONFIG=pkg-config \
		NO_LIBPYTHON=1 NO_DWARF=1 EXTRA_CFLAGS="-O1 $sysroot_cflags" LDFLAGS="$sysroot_ldflags"
}

# Stock perf has a warning of its own, which rules out -Werror.
no_warning_of_ours()
{
	! grep -E '(branch|brbe|sort|script|python|spe|auxtrace)[^ ]*: warning' "$1/log" || exit 1
}

# The guest's perf is unpatched, to show that the driver needs nothing of ours.
part_stock_perf()
{
	local stock=$vm/stock-source linux=$build/src/linux

	[ ! -f "$vm/stock-perf/perf" ] || return 0
	apply linux
	part_sysroot
	rm -rf "$stock"
	mkdir -p "$stock/tools"
	ln -s "$linux"/{arch,scripts,Makefile} "$stock"
	tar -C "$linux/tools" -c --exclude ./perf --exclude ./testing . | tar -C "$stock/tools" -x
	git -C "$linux" archive base tools/perf | tar -C "$stock" -x
	arm64_perf_make "$stock" "$vm/stock-perf"
}

# The patched perf, for this machine and for arm64, where alone it has SPE's recorder.
part_perf()
{
	local name=perf

	[ "$1" = linux ] || name=$1-perf
	apply "$1"
	perf_make "$build/src/$1" "$vm/$name" PYTHON=/usr/bin/python3 EXTRA_CFLAGS=-O1
	no_warning_of_ours "$vm/$name"
	part_sysroot
	arm64_perf_make "$build/src/$1" "$vm/arm64-$name"
	no_warning_of_ours "$vm/arm64-$name"
}
