# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The patched kernels, linux and mainline, and the guests' modules for them.

# kbuild SOURCE OUTPUT ARGUMENT...
kbuild()
{
	make -s -C "$1" O="$2" ARCH=arm64 CROSS_COMPILE="$cross" -j "$jobs" LOCALVERSION= \
		KBUILD_BUILD_USER=test KBUILD_BUILD_HOST=guest KCFLAGS="-ffile-prefix-map=$1/=" "${@:3}"
}

# kernel_make TREE ARGUMENT...
kernel_make()
{
	kbuild "$build/src/$1" "$vm/$1" "${@:2}"
}

configure_kernel()
{
	local config=$vm/$1/.config wanted

	apply "$1"
	wanted=$(cat "$here/kernel.config" "$here/$1.config")
	! cmp -s - "$config.wanted" <<<"$wanted" || return 0
	kernel_make "$1" tinyconfig >/dev/null
	echo "$wanted" >>"$config"
	kernel_make "$1" olddefconfig >/dev/null 2>&1
	if grep ^CONFIG <<<"$wanted" | grep -vxFf "$config"; then
		echo "build.sh: the kernel did not accept the settings above" >&2
		exit 1
	fi
	echo "$wanted" >"$config.wanted"
}

# module_make TREE ARGUMENT...
module_make()
{
	mkdir -p "$vm/$1-modules"
	ln -sf "$here"/module/*.c "$vm/$1-modules"
	echo 'obj-m := brbe_guest.o crash_guest.o spe_guest.o' >"$vm/$1-modules/Kbuild"
	kernel_make "$1" M="$vm/$1-modules" "${@:2}"
}

part_kernel()
{
	configure_kernel "$1"
	kernel_make "$1" Image modules
	module_make "$1" modules
}

# Any word from the compiler at W=1, or from sparse, about the driver's files or our modules.
part_warnings()
{
	local log=$vm/$1-warnings.log objects modules=(brbe_guest.o crash_guest.o)
	# Debian 12's sparse lacks a keyword of Linux 7.3, and cannot read its MODULE_LICENSE().
	local sparse=(C=1 CF=-D__typeof_unqual__=__typeof__) module_sparse=()

	[ "$1" != linux ] || module_sparse=("${sparse[@]}")
	configure_kernel "$1"
	kernel_make "$1" prepare
	mapfile -t objects < <(cd "$build/src/$1" && find drivers/perf -name 'arm_brbe*.c' | sed 's/c$/o/')
	(cd "$vm/$1" && rm -f "${objects[@]}" "${modules[@]/#/../$1-modules/}")
	if ! { kernel_make "$1" W=1 "${sparse[@]}" "${objects[@]}" &&
		module_make "$1" W=1 "${module_sparse[@]}" "${modules[@]}"; } >"$log" 2>&1 ||
		grep -qE '(brbe|crash_guest).*(warning|error)|sparse is not available' "$log"; then
		cat "$log" >&2
		exit 1
	fi
}
