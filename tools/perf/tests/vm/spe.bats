#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# perf record on two SPE PMUs: in the guest, whose PMUs are stand-ins, and under qemu-user.

load ../shell/common
load guest

# kept NAME: the records of each PMU that the patched perf makes samples of, as "N,N".
kept()
{
	patched script -i "$GUEST/$1.data" --itrace=i1i -F cpu,ip |
		awk '{ n[$1 $2]++ } END { print n["[000]1000"] + 0 "," n["[001]2000"] + 0 }'
}

# The dump of the metadata, in the form of the series for 6.12.
metadata()
{
	if [ "$KERNEL" = linux ]; then
		sed -En 's/^  (Version|PMU Type|CPU [0-9]+) +/\1 /p'
		return
	fi
	awk -F: '/^  Header version/ { print "Version " $2 } /^  PMU type v2/ { print "PMU Type " $2 }
		/^    CPU #/ { printf "CPU %s", $2 } /^    MIDR/ { printf " MIDR %s", $2 }
		/^    PMU Type/ { printf ", PMU type %s", $2 } /^    Min Interval/ { print ", minimum interval " $2 }'
}

@test "stock perf record gives up on the second PMU, and record --spe says what to do" {
	same "$(cat "$GUEST/stock-one.status")" 0
	same "$(cat "$GUEST/stock-two.status")" 1
	contains "$(cat "$GUEST/stock-two.log")" "the patches in kernel-patch/perf"
}

@test "record --spe with the patched perf keeps every record of both PMUs" {
	same "$(cat "$GUEST/two.status")" 0
	grep -E '^[1-9][0-9]*,[1-9][0-9]*$' "$GUEST/two.written"
	same "$(kept two)" "$(cat "$GUEST/two.written")"
	same "$(perf-brbe report -i "$GUEST/two.data" --format json --sort addr_from |
		jq -rs 'sort_by(.addr_from) | map(.count) | join(",")')" "$(cat "$GUEST/two.written")"
	same "$(kept second)" "$(cat "$GUEST/second.written")"
}

@test "the patched perf describes each CPU, and gives each PMU its own period" {
	mapfile -t types <"$GUEST/types"
	same "$(patched report -D -i "$GUEST/second.data" | metadata)" "Version 2
PMU Type ${types[1]}
CPU 0 MIDR 0xf0510, PMU type ${types[0]}, minimum interval 256
CPU 1 MIDR 0xf0510, PMU type ${types[1]}, minimum interval 1024"
	same "$(patched evlist -F -i "$GUEST/defaults.data" | grep ^arm_spe | sed 's|/.*=| |' | sort | xargs)" \
		"arm_spe_0 256 arm_spe_1 1024"
}

@test "the patched perf still reads stock perf's recording" {
	dump=$(patched report -D -i "$GUEST/stock-one.data" | metadata)
	# Stock perf 6.12 writes version 1, which has only this line.
	[ "$KERNEL" = linux ] || dump=$(grep '^PMU Type' <<<"$dump")
	same "$dump" "PMU Type $(head -1 "$GUEST/types")"
	same "$(kept stock-one)" "$(cat "$GUEST/stock-one.written")"
}

@test "the patched perf decodes the emulated recordings of two PMUs" {
	build counted
	emulate 7 --spe --exact --spe-pmus 2 -- ./counted
	same "$(patched script --itrace=i1i -F ip,sym | awk '{ print $2 }' | sort | uniq -c | xargs)" \
		"5000 _start 1000 direct 1000 indirect 2000 tail"
	same "$(patched report -D | metadata | sed -n '1p; 6,7p')" "Version 2
CPU 3 MIDR 0xf0010, PMU type 8, minimum interval 1
CPU 4 MIDR 0xf0020, PMU type 9, minimum interval 1"
}

@test "perf test passes on a made-up machine with three kinds of core, one without SPE" {
	[ "$KERNEL" = linux ] || skip "only the series for 6.12 has metadata code of its own to test"
	# qemu-user looks for absolute paths under -L first, and libperf's list of CPUs is one.
	mkdir -p root/sys/devices/system/cpu
	ln -s "$VM"/sysroot/{lib,usr} root
	cd root/sys
	echo 0-2,5 | tee devices/system/cpu/{online,present} >/dev/null
	echo 0-5 >devices/system/cpu/possible
	while read -r cpu part; do
		mkdir -p "devices/system/cpu/cpu$cpu/regs/identification"
		echo "0x00000000410f${part}0" >"devices/system/cpu/cpu$cpu/regs/identification/midr_el1"
	done <<<$'0 d80\n1 d81\n2 d81\n5 d82'
	while read -r number type cpus interval; do
		dir=bus/event_source/devices/arm_spe_$number
		mkdir -p "$dir"/{caps,format}
		echo "$type" >"$dir/type"
		echo "$cpus" >"$dir/cpumask"
		echo "$interval" >"$dir/caps/min_interval"
	done <<<$'0 21 1-3 256\n1 22 5 1024'
	SYSFS_PATH=$PWD run qemu-aarch64 -L "$BATS_TEST_TMPDIR/root" "$VM/arm64-perf/perf" test -F -v 'Arm SPE metadata'
	same "$(grep -c ': Ok$' <<<"$output")" 3
	same "$(metadata <<<"$output")" "Version 2
PMU Type 21
CPU 0 MIDR 0x410fd800, no SPE
CPU 1 MIDR 0x410fd810, PMU type 21, minimum interval 256
CPU 2 MIDR 0x410fd810, PMU type 21, minimum interval 256
CPU 5 MIDR 0x410fd820, PMU type 22, minimum interval 1024"
}
