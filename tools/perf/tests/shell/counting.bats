#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The short cuts of reading and counting, against sums that Python takes the plain way.

load common

@test "a thread that starts in bytes which look like records does not count them" {
	# Each sample's raw data holds forty whole samples of another branch.
	generate <<'PY'
r.pipe = True
r.event(fields=USUAL | RAW | IDENTIFIER)
r.sample(branch(0x500, 0x600, "CALL"))
decoys = bytes(4) + r.data.pop() * 40
r.sample(branch(0x100, 0x200, "COND"), raw=decoys)
r.data *= 3000
late = Event(7, name="late", fields=USUAL | IDENTIFIER)
r.data.append(record(64, late.attr() + words(late.id)))
r.sample(*[branch(0x300, 0x400, "RET")] * 200, event=late)
r.data += r.data[-1:] * 1999
PY
	for jobs in 1 2 7; do
		same "$(rows type --jobs $jobs --strict)" "RET 400000
COND 3000"
	done
	head -c 15000000 perf.data >cut.data
	perf-brbe info -i cut.data --jobs 1 >one 2>&1
	perf-brbe info -i cut.data --jobs 7 2>&1 | cmp - one
	contains "$(<one)" "cut off inside a record"
}

@test "processes at different addresses add up, whether they are relocated or not" {
	generate <<'PY'
import collections, random
random.seed(3)
expected, places = collections.Counter(), {}
r.kernel(0xffff800008000000)
for pid in range(1, 60):
    starts = random.sample(range(1, 1 << 12), 4)
    names = ["/a", "/b", "/c", "/a" if pid % 5 == 0 else "/d"]
    places[pid] = [(name, start << 20) for name, start in zip(names, starts)]
    for name, start in places[pid]:
        r.mmap(name, start, 0x10000, offset=random.choice([0, 0, 0, 1 << 44]), pid=pid)
    places[pid] += [("[kernel.kallsyms]", 0xffff800008000000), ("null", 1 << 40)]
    places[pid] += [("null", 1 << 62)] * (pid % 7 == 0)
for n in range(6000):
    pid = 1 if n % 2 and n > 500 or n > 3000 else random.choice(list(places))
    pairs = [random.choices(places[pid], k=2) for _ in range(random.choice([1, 2, 70]))]
    expected.update(f"{source[0]} {target[0]}" for source, target in pairs)
    r.sample(*(branch(source[1] + 4 * random.randrange(3), target[1] + 16, "IND")
               for source, target in pairs), pid=pid)
with open("expected", "w") as file:
    file.writelines(f"{key} {count}\n" for key, count in expected.items())
PY
	for jobs in 1 3; do
		same "$(rows dso_from,dso_to --jobs $jobs | sort)" "$(sort expected)"
		perf-brbe merge --jobs $jobs -o $jobs.brbe perf.data
	done
	cmp 1.brbe 3.brbe
}
