# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Builds a tree as it is after each of its patches, in a copy made of hard links.

# The objects of the C files that the series has touched so far.
touched_objects()
{
	git -C "$copy" diff --name-only base HEAD -- '*.c' ':!tools' | sed 's/$/.o/'
}

build_qemu_so_far()
{
	local objects

	configure_qemu "$copy" "$out"
	qemu_make "$out" build.ninja
	mapfile -t objects < <(ninja -C "$out" -t inputs qemu-system-aarch64 |
		grep -Ff <(touched_objects | tr / _))
	qemu_make "$out" "${objects[@]}"
}

# head.o and the hypervisor use the headers that the series change.
build_kernel_so_far()
{
	local objects

	mkdir -p "$out"
	cp "$vm/$1/.config" "$out"
	kbuild "$copy" "$out" olddefconfig
	mapfile -t objects < <(touched_objects | sed '/kvm.hyp/d; s/\.c\.o$/.o/')
	kbuild "$copy" "$out" KCFLAGS=-Werror arch/arm64/kernel/head.o arch/arm64/kvm/hyp/ "${objects[@]}"
}

part_each_patch()
{
	local copy=$vm/each-patch/source out=$vm/each-patch/objects commit

	apply "$1"
	[ "$1" = qemu ] || { configure_kernel "$1" && part_sysroot; }
	rm -rf "$vm/each-patch"
	mkdir -p "$vm/each-patch"
	cp -al "$build/src/$1" "$copy"
	rm -rf "$copy/.git"
	cp -a "$build/src/$1/.git" "$copy"
	for commit in $(git -C "$copy" rev-list --reverse base..HEAD); do
		git -C "$copy" checkout -qf "$commit"
		git -C "$copy" log -1 --format='        %s'
		if [ "$1" = qemu ]; then
			build_qemu_so_far
		elif git -C "$copy" diff --quiet HEAD^ HEAD -- tools; then
			build_kernel_so_far "$1"
		else
			arm64_perf_make "$copy" "$out-perf"
		fi
	done
	rm -rf "$vm/each-patch"
}
