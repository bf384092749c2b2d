#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# demo.sh BUILD: from a recording to a faster program.
set -euo pipefail

source=$(realpath "$(dirname "$0")/../tests/workloads/calc.c")
build=$(realpath "$1")
PATH=$build:$PATH
mkdir -p "$build/demo"
cd "$build/demo"
cp "$source" .

clang=(clang-22 --target=aarch64-linux-gnu -fuse-ld=lld -O2 -g -fdebug-info-for-profiling)

step()
{
	printf '\n== %s\n' "$1"
}

show()
{
	echo "\$ $*"
	"$@"
}

# Prints the program's taken branches and instructions.
count()
{
	perf-brbe record --emulate --exact -o /dev/null -- "./$1" 2>&1 >"$1.out" |
		sed -n 's/.* \([0-9]*\) instructions.* \([0-9]*\) branches.*/\2 \1/p'
}

row()
{
	awk -v name="$1" -v a="$2" -v b="$3" \
		'BEGIN { printf "%-16s %12d %12d %+7.1f%%\n", name, a, b, 100 * (b - a) / a }'
}

step "Build an AArch64 program, and record its branches under emulation"
show "${clang[@]}" calc.c -o calc
show perf-brbe record --emulate -- ./calc

step "See where it goes"
show perf-brbe report --limit 10

step "Write its profile, and rebuild with it"
show perf-brbe profile --binary calc --format llvm -o calc.prof
show "${clang[@]}" -fprofile-sample-use=calc.prof calc.c -o calc-fdo

step "Count every branch of both builds (record --emulate --exact)"
before=$(count calc)
after=$(count calc-fdo)
cmp calc.out calc-fdo.out
printf '%-16s %12s %12s %8s\n' "" "no profile" "with it" change
row "taken branches" "${before% *}" "${after% *}"
row instructions "${before#* }" "${after#* }"
echo
echo "Both builds print the same. The files are in $1/demo."
