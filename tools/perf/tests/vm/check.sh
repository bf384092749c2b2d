#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# check.sh BUILD [GUEST...]: boots the guests below, or those named, and sums up their tests.
# What each left behind stays in BUILD/vm/results/GUEST.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
build=$(realpath "$1")
shift
results=$build/vm/results
# shellcheck source=machine.bash
. "$here/machine.bash"

# A guest's name, then the arguments of boot.sh: kernel, records, jobs and modes. Slow ones first.
table="
perf            linux    64 types,perf
record          linux    32 record
brstack         linux    64 brstack
spe             linux    0  spe
doctor          linux    64 doctor vhe
el1             linux    64 records,registers,exceptions,tasks
vhe             linux    32 records,registers,exceptions,tasks,kvm vhe
nvhe            linux    8  records,registers,tasks,kvm nvhe
protected       linux    32 records,kvm protected
acpi            linux    16 records acpi late-cpu
nmi             linux    16 records,exceptions,tasks nmi
race            linux    64 races vhe race
race-nmi        linux    64 races vhe race nmi unkind
absent          linux    0  absent,doctor vhe
unkind          linux    32 records,exceptions,tasks,kvm,doctor vhe unkind
gaps            linux    64 gaps,programs unkind gaps
mainline        debian   64 records,exceptions,tasks,kvm,doctor,programs vhe
mainline-pkvm   debian   32 kvm protected
mainline-gaps   debian   32 gaps,programs vhe unkind gaps
patched         mainline 32 records,registers,exceptions,tasks,kvm vhe acpi late-cpu unkind
patched-perf    mainline 64 types,spe
oops            mainline 64 oops vhe oops
oops-8          mainline 8  oops nvhe oops unkind
oops-off        mainline 64 oops
bare-metal
"
declare -A guests=()
all=()
while read -r name arguments; do
	[ -z "$name" ] || { guests[$name]=$arguments && all+=("$name"); }
done <<<"$table"
chosen=("$@")
[ $# -gt 0 ] || chosen=("${all[@]}")
for name in "${chosen[@]}"; do
	[ -v "guests[$name]" ] || { echo "There is no guest '$name', only: ${all[*]}" >&2 && exit 2; }
done

verdict()
{
	echo 1..1
	if "${@:2}"; then echo "ok - $1"; else echo "not ok - $1"; fi
}

show_tap()
{
	verdict "$(basename "$1" .tap) ran" grep -qs '^1\.\.' "$1"
	[ ! -f "$1" ] || cat "$1"
}

# bare_metal TAP PROPERTIES PROGRAM
bare_metal()
{
	timeout 60 "$build/vm/qemu/qemu-system-aarch64" -M virt,secure=on,virtualization=on \
		-cpu "max,$2" -icount shift=0,sleep=off -semihosting -nic none -display none \
		-monitor none -serial "file:$1" -kernel "$build/vm/$3.elf" || true
	show_tap "$1"
}

run_bare_metal()
{
	local records

	mkdir -p "$1"
	for records in 8 16 32 64; do
		bare_metal "$1/records-$records.tap" "brbe-records=$records" model-test
	done
	bare_metal "$1/unkind.tap" "brbe-records=64,$unkind,brbe-invalidate-every=1000" unkind-test
}

# console_is_clean CONSOLE JOBS: the job oops has its own count of oopses.
console_is_clean()
{
	local reports='WARNING:|BUG:|INFO: |DEBUG_LOCKS|turning off the locking'

	[ "$2" = oops ] || reports+='|Oops|Call trace'
	! grep -E "$reports" "$1"
}

# booted_as CONSOLE KERNEL MODE...
booted_as()
{
	local -A signs=([vhe]="VHE mode initialized" [nvhe]="Hyp (nVHE )?mode initialized"
		[protected]="Protected [hn]VHE mode initialized" [acpi]="ACPI: Interpreter enabled"
		[late-cpu]="Brought up 1 node, 1 CPU" [nmi]="hw perfevents: enabled .* using NMIs"
		[debian]="Linux version .*debian-kernel@")
	local mode

	for mode in "${@:2}"; do
		grep -qE "${signs[$mode]-.}" "$1" || return 1
	done
	[ "$2" = debian ] ||
		{ grep -q 'Lock dependency validator' "$1" && grep -q 'KernelAddressSanitizer initialized' "$1"; }
}

run_guest()
{
	local out=$results/$1 kernel records jobs modes job

	[ "$1" != bare-metal ] || { run_bare_metal "$out"; return; }
	read -r kernel records jobs modes <<<"${guests[$1]}"
	read -ra modes <<<"$modes"
	verdict "boots and powers off" "$here/boot.sh" "$build" "$out" "$kernel" "$records" "$jobs" "${modes[@]}"
	verdict "runs as asked, with lockdep and KASAN if it is ours" booted_as "$out/console" "$kernel" "${modes[@]}"
	verdict "the kernel reports nothing" console_is_clean "$out/console" "$jobs"
	verdict "finds $records records" grep -qx "${records/#0/none}" "$out/branches"
	if [ "$kernel" = linux ]; then
		tr -d '\r' <"$out/console" | sed -n 's/^    \(1\.\.[0-9]*$\|ok \|not ok \)/\1/p' >"$out/kunit.tap"
		jobs=kunit,$jobs
	fi
	for job in ${jobs//,/ }; do
		if [ -f "$here/$job.bats" ]; then
			BRBE_BUILD=$build GUEST=$out KERNEL=$kernel MODES=${modes[*]} bats --tap "$here/$job.bats" || true
		else
			show_tap "$out/$job.tap" | awk -v "kernel=$kernel" -f "$here/excuse.awk" "$here/mainline.tsv" -
		fi
	done
}

mkdir -p "$results"
for name in "${chosen[@]}"; do
	[ "$(jobs -rp | wc -l)" -lt "$(nproc)" ] || wait -n || true
	echo "  BOOT  $name" >&2
	run_guest "$name" >"$results/$name.log" 2>&1 </dev/null &
done
wait
for name in "${chosen[@]}"; do
	echo "# $name"
	cat "$results/$name.log"
done | awk -f "$here/../sum-up.awk"
