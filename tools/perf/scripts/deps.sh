#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# deps.sh check [manual]: says what a build lacks, or a build and its man pages.
# deps.sh list GROUP...: prints the groups' Debian packages.
# deps.sh install GROUP...: installs those that are missing. For the group "test" it also unpacks
# some in tools, in the build folder: build, or the one that O names, as it does for make. The group
# "compilers" unpacks Go and rustc in compilers there. They take 500 MB, so no target asks for it.
set -euo pipefail

libraries="libc6-dev libdw-dev libelf-dev libiberty-dev libzstd-dev zlib1g-dev liblzma-dev
	libcapstone-dev libtraceevent-dev libmd-dev libminizip-dev libisal-dev"
declare -A groups=(
	[libraries]=$libraries
	[build]="gcc pkgconf $libraries"
	[cross]="gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
	[manual]="pandoc python3"
	[deb]="build-essential debhelper dh-python libcmocka-dev"
	[package]="lintian"
	[demo]="clang-22 lld-22 qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross linux-perf graphviz"
	[test]="bats libcmocka-dev bolt-22 linux-perf g++-aarch64-linux-gnu python3 jq xz-utils zstd graphviz
		golang-go libclang-rt-22-dev dwz curl util-linux bzip2 nodejs strace perl groff-base
		bsdextrautils fonts-dejavu-core libnss-wrapper libuid-wrapper"
	[bench]="llvm-22 linux-perf python3 dpkg-dev tcl time bolt-22 autofdo elfutils graphviz"
	[quality]="bolt-22 g++-aarch64-linux-gnu libclang-rt-22-dev zstd iso-codes lua-dkjson
		librust-json-dev librust-miniz-oxide-dev"
	[compilers]="gcc-aarch64-linux-gnu libc6-dev-arm64-cross clang-22"
	[series]="git dpkg-dev xz-utils clang-format-22 python3 python3-ply python3-git perl gcc libc6-dev
		gcc-aarch64-linux-gnu flex bison bc sparse"
	[vm]="ninja-build libglib2.0-dev libfdt-dev cpio qemu-efi-aarch64 python3-dev python3-setuptools
		python3-venv python3-pip python3-wheel"
	[lint]="clang-format-22 clang-tidy-22 libcmocka-dev shellcheck lua-check flake8 mypy eslint nodejs
		gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
)

# The tests need these too. Installed, each would change the machine, by itself or through what it
# depends on, so they are only unpacked. Of what the tests install, Python registers its bytecode
# with binfmt, and Graphviz brings x11-common's boot script; perf-brbe's users need both anyway.
unpacked=(
	openssh-server		  # a service, a user and host keys
	openssh-client		  # /etc/ssh, a group and an agent in each session
	debuginfod libdebuginfod1 # DEBUGINFOD_URLS in /etc/profile.d
	parallel		  # sysstat's service and cron jobs
	chromium chromium-common  # systemd, D-Bus and the default browser
	man-db			  # a timer and cron jobs
	bash-completion		  # /etc/profile.d
	procps			  # sysctl settings
	iproute2		  # a capability for ip, if debconf is set so
	llvm-22			  # a binfmt handler for bitcode
)

check()
{
	if "${PKG_CONFIG:-pkg-config}" --exists libdw libelf libzstd zlib liblzma capstone \
		libtraceevent libmd minizip libisal 2>/dev/null &&
		echo '#include <libiberty/demangle.h>' | ${CC:-cc} -E - >/dev/null 2>&1 &&
		{ [ $# = 0 ] || hash pandoc python3; }; then
		return
	fi
	echo "perf-brbe needs a C compiler, pkg-config and some libraries. On Debian:" >&2
	echo "sudo apt-get install $(list build "$@")" >&2
	exit 1
}

is_installed()
{
	dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# On an Arm machine the cross compilers are the native ones.
list()
{
	local packages='' group

	for group; do
		packages+=" ${groups[$group]}"
	done
	if [ "$(uname -m)" = aarch64 ]; then
		packages=${packages//-aarch64-linux-gnu/}
		packages=${packages//libc6-dev-arm64-cross/}
	fi
	xargs -n1 <<<"$packages" | awk '!seen[$0]++' | xargs
}

install()
{
	local wanted=() extra=() tools=${O:-build}/tools compiler

	read -ra wanted < <(list "$@")
	[[ " $* " != *" test "* ]] || extra=("${unpacked[@]}")
	if ! command -v apt-get >/dev/null; then
		echo "This is not Debian, so nothing is installed. You need:" "${wanted[@]}" "${extra[@]}" >&2
		return
	fi
	if [ ${#extra[@]} -gt 0 ]; then
		"$(dirname "$0")/debian-tools.sh" "$tools" "${extra[@]}"
		mapfile -t -O ${#wanted[@]} wanted <"$tools/libraries"
	fi
	install_missing "${wanted[@]}"
	if [[ " $* " == *" compilers "* ]]; then
		for compiler in go rustc; do
			"$(dirname "$0")/debian-compiler.sh" "${O:-build}/compilers/$compiler" $compiler
		done
	fi
}

install_missing()
{
	local missing=() sudo=() package

	for package; do
		is_installed "$package" || missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	echo "Installing, which may take some minutes: ${missing[*]}"
	if [ "$(id -u)" != 0 ]; then
		if ! command -v sudo >/dev/null; then
			echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
			exit 1
		fi
		sudo=(sudo)
	fi
	"${sudo[@]}" apt-get update -qq
	# Debian's cross compilers displace gcc-multilib. That choice is the user's.
	if ! "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null; then
		echo "To see why, run: ${sudo[*]} apt-get install ${missing[*]}" >&2
		exit 1
	fi
}

"$@"
