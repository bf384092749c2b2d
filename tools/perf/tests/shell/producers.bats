#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Recordings from other machines and other recorders, and from runs that went wrong.

load common
load host

@test "a big-endian file gives stock perf's samples, in file and pipe mode and from zstd" {
	for form in pass 'r.pipe = True' 'r.zstd, r.part = 1, 9999; r.sections[27] = pack("5I", 0, 1, 1, 1, 1 << 20)'; do
		generate <<PY
big_endian()
$form
r.sections[3] = string("mainframe")
r.event(fields=USUAL | CPU | IDENTIFIER, branches=ANY | HW_INDEX)
second = r.event(name="branches", config=4, fields=USUAL | IDENTIFIER | ADDR)
r.comm("server", pid=7); r.mmap("/a", 0x1000, pid=7)
r.sample(branch(0x1010, 0x1020, "COND", cycles=0x1234, missed=True), pid=7, tid=8, time=9000000)
r.sample(branch(0x1030, 0x1000, "RET", cycles=1), branch(0x1004, 0x1008, "IRQ"), pid=7,
         time=8000000, event=second)
PY
		if [[ $form = *pipe* ]]; then
			# Here perf forgets to turn the fields of less than 64 bits.
			perf script -i - -F time,brstack >text < <(cat perf.data)
			fields=time,addr_from,addr_to
		else
			perf script -F pid,tid,time,brstack >text
			contains "$(cat text)" 0x1010/0x1020/M/-/-/4660/COND
			fields=pid,tid,time,addr_from,addr_to,type,cycles,mispredicted
		fi
		same "$(records $fields --strict 2>/dev/null)" "$(records $fields -i text)"
		same "$(info '[.hostname, .arch, .events[].name, .binaries[].path]')" \
			'["mainframe","aarch64","cycles","branches","/a"]'
	done
}

@test "the two byte orders give the same, for any mix of fields" {
	for order in little big; do
		python3 - $order <<'PY'
import random, sys
from perfdata import *
if sys.argv[1] == "big":
    big_endian()
random.seed(3)
for n in range(12):
    r = Recording()
    fields = random.getrandbits(17) | BRANCH_STACK | TID
    for name in "ab"[:1 + bool(fields & (ID | IDENTIFIER))]:
        r.event(name=name, fields=fields, read_format=random.getrandbits(5),
                branches=ANY | random.choice([0, HW_INDEX]) | random.choice([0, COUNTERS]))
    r.pipe, r.zstd, r.caps = n % 2, n % 3, {"kernel_el": "2"}
    r.sections[11] = pack("I", 2) + string("perf") + string("record")
    r.comm("first"); r.mmap("/a", 0x1000); r.build_id("/a", "0123456789"); r.fork(2, 1); r.lost(3)
    if not r.zstd:
        r.data.append(record(71, words(24, 0, 0) + pack("4I", 0, 1, 0, 0)) + b"\xff" * 24)
    for kind in TYPES[:15] + TYPES[16:]:
        r.sample(branch(0x1010, 0x1020, kind, random.choice(PRIVS), random.getrandbits(16),
                        random.getrandbits(1)), pid=2, event=random.choice(r.events))
    r.save(f"{sys.argv[1]}-{n}.data")
PY
	done
	for little in little-*; do
		for command in info script; do
			perf-brbe $command --format json --strict -i - <"$little" >expected 2>/dev/null
			gzip <"${little/little/big}" | perf-brbe $command --format json --strict -i - 2>/dev/null |
				cmp - expected
		done
	done
	same "$(wc -l <expected)" 23
}

@test "SPE from a big-endian machine has the same tasks, times and branches" {
	for order in little big; do
		python3 - $order <<'PY'
import sys, perfdata
from spe import *
if sys.argv[1] == "big":
    perfdata.big_endian()
r = Spe(pmus=2)
r.id_index(); r.thread(7, 8)
for cpu in 1, 2:
    r.switch(cpu, (0, 0), (7, 8), 1001)
    data = random_stream(cpu, 50, start=100)
    r.aux(0, len(data), cpu, time=999999); r.trace(data, cpu)
r.save(sys.argv[1])
PY
		records event,pid,tid,time,addr_from,addr_to -i $order --strict >$order.txt
	done
	cmp little.txt big.txt
	same "$(cut -d' ' -f1-3 big.txt | sort -u | xargs)" "arm_spe_0// 7 8 arm_spe_1// 7 8"
}

@test "a big-endian program and a 32-bit one have their build ids and names" {
	echo 'void callee(void) {} void _start(void) { callee(); }' >tiny.c
	for target in aarch64_be thumbv7 i686; do
		clang-22 --target=$target-linux-gnu -fuse-ld=lld -nostdlib -static -Wl,--build-id tiny.c -o $target
		generate <<PY
if "$target" == "aarch64_be":
    big_endian()
r.arch = {"thumbv7": "armv7l"}.get("$target", "$target")
e = Elf("$target"); r.load(e); r.kernel(0xc0008000)
r.sample(branch(e["_start"] & ~1, e["callee"] & ~1), branch(0xc0008100, 0xc0008200))
PY
		printf '%s\n' "c0008000 T _text" "c0008100 T enter" "c0008200 T leave" >kallsyms
		same "$(records symbol_from,symbol_to --kallsyms kallsyms)" $'_start callee\nenter leave'
	done
}

@test "events without names are named after their PMUs" {
	generate <<'PY'
r.sections[12] = None
r.sections[16] = pack("I", 2) + pack("I", 8) + string("big") + pack("I", 9) + string("little")
fields = USUAL | IDENTIFIER
for n, event in enumerate([r.event(config=8 << 32, fields=fields),
                           r.event(config=9 << 32, fields=fields),
                           r.event(kind=9, config=0x21, fields=fields)]):
    r.sample(*[branch(0x10, 0x20)] * (3 - n), event=event)
PY
	same "$(rows event | sort | xargs)" "big/cycles/ 3 little/config=0x21/ 1 little/cycles/ 2"
	same "$(rows addr_from --event cycles) $(rows addr_from --event little)" "0x10 5 0x10 3"
}

@test "a loss counts once, though perf sums it up again at the end" {
	lost()
	{
		generate <<<"r.event(read_format=16); r.sample(branch(0x10, 0x20)); $1"
		info .lost
	}
	same "$(lost 'r.lost(3); r.lost(4)')" 7
	same "$(lost 'r.lost(3); r.lost(4); r.lost_samples(9, time=0)')" 9
	same "$(lost 'r.lost(3); r.lost_samples(2); r.lost_samples(3, time=0)')" 5
	same "$(lost 'r.lost(3); r.lost_samples(50, time=0, misc=1 << 15)')" 3
	refuses 0 "perf.data: 3 of its records (75.00%) were lost" report
	perf script --show-lost-events -F pid,brstack >text
	same "$(info .lost -i text)" 3
}

@test "the losses of a real perf that was held up are those that the kernel counted" {
	need_perf_record
	# The program stops perf, and runs on until the one page of its buffer is long full.
	# shellcheck disable=SC2016
	perf record -q -N -m 1 -o perf.data -F 5000 -e cpu-clock:u -- bash -c \
		'spin() { for ((i = 0; i < 25000; i++)); do :; done; }
		kill -STOP $PPID; spin; kill -CONT $PPID; sleep 0.2; spin'
	perf report -D 2>/dev/null >dump
	told=$(sed -n 's/.*PERF_RECORD_LOST: .*lost:\([0-9]*\).*/\1/p' dump | jq -s add)
	summed=$(sed -n 's/.*PERF_RECORD_LOST_SAMPLES: .*lost samples :\([0-9]*\).*/\1/p' dump | jq -s 'add // 0')
	holds "$told > 0"
	same "$(info .lost)" $((told > summed ? told : summed))
}

@test "a real perf that is killed leaves its samples, in each of its forms" {
	need_perf_record
	for form in --no-buildid -z --threads; do
		rm -rf perf.data
		# shellcheck disable=SC2016
		run perf record -q -N -m 1 "$form" -o perf.data -F 5000 -e cpu-clock:u -- bash -c \
			'for ((i = 0; i < 30000; i++)); do :; done; sleep 0.2; kill -KILL $PPID'
		same "$status" 137
		run --separate-stderr info '[.samples > 50, .events[0].name]'
		same "$output" '[true,"cpu-clock"]'
		contains "$stderr" "never finished"
		refuses 1 "drop --strict" info --strict
	done
}

@test "the samples of a folder come in the order of their times" {
	mkdir parts
	generate parts/data <<'PY'
r.sections[24] = words(1)
for part in range(3):
    for n in range(3000):
        r.sample(*[branch(0x10, 0x20)] + [branch(0, 0)] * 63, time=1 + 3 * n + (2 - part))
    open(f"parts/data.{part}", "wb").write(r.body())
    r.data = []
r.comm("first")
PY
	records time -i parts --strict | cmp - <(seq 9000)
}

@test "open calls are never taken for a path" {
	shared lbr-callstack-5.4
	mv lbr-callstack-5.4.data perf.data
	perf script --header --show-mmap-events -F pid,ip,brstack >text
	for input in perf.data text; do
		same "$(info .call_stacks -i $input)" true
		refuses 1 "call-stack mode" profile -i $input -o out
		refuses 1 "call-stack mode" annotate -i $input main
		same "$(perf-brbe report -i $input --format json | jq -s 'map(.weight == .count) | all')" true
	done
}

@test "simpleperf's and hiperf's own symbols name what is not at hand" {
	shared lbr-simpleperf
	same "$(rows symbol_from,symbol_to -i lbr-simpleperf.data --limit 1)" "main main 385"
	contains "$(info .perf_version -i lbr-simpleperf.data)" "simpleperf 1.build"
	shared arm64-etm-auxtrace
	same "$(info '.events[0].name' -i arm64-etm-auxtrace.data)" cs-etm
	shared hiperf-unaligned
	contains "$(info .command -i hiperf-unaligned.data)" "hiperf record -s fp"
}

@test "each layout of recorded symbols gives names, and two recordings add theirs up" {
	for layout in simpleperf_files simpleperf_files2 hiperf_files; do
		for name in first second; do
			generate $name.data <<PY
from mobile import *
k, at = 0xffffff8000000000, 0x5100 + 0x100 * ("$name" == "second")
r.kernel(k, "[kernel.kallsyms]"); r.mmap("/system/lib/liba.so", 0x70000, offset=0x3000)
$layout(r, [(KERNEL_FILE, "[kernel.kallsyms]", 0, 0, [(k + 0x100, 8, "in_kernel")]),
            (ELF_FILE, "/system/lib/liba.so", 0x5040, 0x3040, [(at, 8, "$name")])])
r.sample(branch(0x6b004 + at, k + 0x100), branch(0x6b008 + at, k + 0x108))
PY
		done
		same "$(rows symbol_from,symbol_to -i first.data -i second.data | sort | xargs)" \
			"first in_kernel 1 null null 2 second in_kernel 1"
	done
}
