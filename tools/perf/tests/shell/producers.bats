#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Recordings from other machines and other recorders, and from runs that went wrong.

load common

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
for n in range(18):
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
