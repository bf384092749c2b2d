#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Weights estimate how often code ran, whatever the event and the period. sampling.py samples paths
# whose true counts are known.

load common

# share SOURCE [OPTION...]: the percentage of the weight that the branch at the address has.
share()
{
	local source=$1

	shift
	perf-brbe report --format json --sort addr_from "$@" | jq -s --arg source "$source" \
		'100 * (map(select(.addr_from == $source).weight) | add // 0) / (map(.weight) | add)'
}

# near GOT WANTED MARGIN
near()
{
	holds "$1 > $2 - $3 && $1 < $2 + $3"
}

sampled()
{
	generate <<<"from sampling import *
$(cat)"
}

@test "on cycles, a slow arm keeps its true share at every depth" {
	for depth in 8 16 32 64; do
		sampled <<PY
turn = [(0x100, 2), (0x200, 2), (0x300, 2), (0x400, 2)]
path = (turn + [(0x500, 30)]) * 4 + (turn + [(0x600, 2)]) * 6
sample_each_cycle(r, path * 5, $depth)
PY
		near "$(share 0x500)" 8 1
		near "$(share 0x600)" 12 1
	done
}

@test "the PMU's interrupt gets no weight after a late freeze, and another one keeps its own" {
	late_freeze()
	{
		sampled <<PY
turn = [(0x100, 2), (0x200, 2), (0x300, 2), (0x400, 2)]
path = (turn + [(0x500, 30)]) * 4 + (turn + [(0x600, 2)]) * 6
vector = 0xffff800008010c80
late = [branch(vector, vector + 12, "UNCOND", "kernel", 1), branch($1, vector, "IRQ", "kernel", 9)]
sample_each_cycle(r, path * 5, 32, late=late)
PY
	}
	late_freeze 0x1000
	near "$(share 0xffff800008010c80)" 0 0.01
	near "$(share 0x500)" 8 1
	near "$(share 0x600)" 12 1
	late_freeze 0x2000
	holds "$(share 0xffff800008010c80) > 1"
}

@test "on cycles, random paths with stalls and zero counts get their true shares" {
	sampled <<'PY'
import json, random
random.seed(5)
def stall():
    return random.choice([0, 0, 1, 1, 2, 3] * 4 + [60])
path = []
for n in range(2500):
    path += [(0x100, 0), (0x200, 0)] * random.randrange(3) + [(0x300, stall())]
    path += [(0x400, 25)] if random.random() < 0.3 else [(0x500, 1), (0x600, 0)]
sample_each_cycle(r, path, 32, period=3)
json.dump({hex(a): 100 * sum(s == a for s, _ in path) / len(path) for a, _ in path[:99]}, open("true", "w"))
PY
	for source in 0x{1..6}00; do
		near "$(share "$source")" "$(jq ".\"$source\"" true)" 0.3
	done
}

@test "a cycle count of zero is a count" {
	for cycles in "2, 0" "0, 2" "4, 0, 0, 0"; do
		generate <<PY
for source, cycles in (0x100, [1]), (0x200, [$cycles]):
    for n in range(50):
        r.sample(*(branch(source, 16, cycles=c) for c in (cycles * 32)[:32]))
PY
		near "$(share 0x200)" 50 1.5
	done
}

@test "a loop keeps its count when it runs slowly in one phase and quickly in another" {
	sampled <<'PY'
for source, cycles, turns in (0x100, 50, 400), (0x100, 2, 1600), (0x300, 10, 2000):
    sample_each_cycle(r, [(source, cycles), (source + 16, cycles)] * turns, 16, period=21)
PY
	near "$(share 0x100)" 25 1
}

@test "a stack that holds its whole period counts once, beside those that do not" {
	generate <<'PY'
for n in range(400):
    r.sample(branch(0x100, 16, cycles=200), branch(0x110, 16), period=400)
for n in range(4):
    r.sample(*[branch(0x200, 16, cycles=2)] * 32, period=400)
PY
	near "$(share 0x200)" 50 3
}

@test "on x86, samples on instructions are weighed by the length of the runs" {
	generate <<'PY'
r.arch = "x86_64"; r.event(name="instructions", config=1)
for start, length, samples in (0x1000, 4, 10), (0x2000, 200, 500):
    for n in range(samples):
        r.sample(*[branch(start + 4 * (length - 1), start, cycles=9)] * 16)
PY
	near "$(share 0x100c)" 50 10
}

@test "samples count by their periods, within a recording and across a merge" {
	generate <<'PY'
for source, period, samples in (0x100, 1, 5), (0x200, 1000, 100), (0x300, 10000, 10):
    for n in range(samples):
        r.sample(*[branch(source, 16)] * 8, period=period)
PY
	near "$(share 0x100)" 0.0025 0.0005
	near "$(share 0x200)" 50 0.01
	generate dense.data <<<'[r.sample(*[branch(0x100, 16)] * 32, period=400) for n in range(250)]'
	generate sparse.data <<<'[r.sample(*[branch(0x200, 16)] * 8, period=10000) for n in range(10)]'
	near "$(share 0x100 -i dense.data -i sparse.data)" 50 0.01
	perf-brbe merge -o sum.brbe dense.data sparse.data
	same "$(perf-brbe report -i sum.brbe --sort type --format json | jq -c '[.count, .weight]')" "[8080,8080]"
}

@test "long periods overflow no sum" {
	generate <<'PY'
for source, period, samples in (0x100, 1 << 35, 3000), (0x200, 1 << 36, 500):
    for n in range(samples):
        r.sample(*[branch(source, 16, cycles=1)] * 32, period=period)
PY
	near "$(share 0x100)" 75 0.01
}

@test "plain samples count by their periods too" {
	build counted
	generate <<'PY'
e = Elf("counted"); r.event(name="cpu-clock", kind=1, fields=IP | TID | TIME | PERIOD); r.load(e)
for name, period, samples in ("_start", 100, 900), ("direct", 9000, 10):
    for n in range(samples):
        r.sample(ip=e[name], period=period)
PY
	perf-brbe profile --binary counted --format bolt -o plain.fdata
	same "$(awk 'NR > 1 { print $2, $4 }' plain.fdata | sort | xargs)" "_start 455 direct 455"
}

@test "samples in the kernel do not repeat the user's last branches" {
	generate <<'PY'
for n in range(10):
    r.sample(*[branch(0x100, 16)] * 8)
    r.sample(*[branch(0x200, 16)] * 8)
for n in range(500):
    r.sample(*[branch(0x200, 16)] * 8, ip=0xffff800008000000)
PY
	near "$(share 0x200)" 50 0.01
}

@test "unlike events are never added, and the one that is left out is named" {
	for other in '"branch-misses", 5, 0' '"r10", 0x10, 4' '"instructions", 1, 0'; do
		generate <<PY
name, config, kind = $other
cycles = r.event(fields=USUAL | IDENTIFIER)
other = r.event(name=name, config=config, kind=kind, fields=USUAL | IDENTIFIER)
for n in range(20):
    r.sample(branch(0x100, 16), branch(0x200, 16), event=cycles)
for n in range(5 if config == 1 else 900):
    r.sample(branch(0x200, 16), event=other)
PY
		name=$(cut -d'"' -f2 <<<"$other")
		perf-brbe merge -o both.brbe perf.data
		same "$(share 0x200)" 50
		for input in perf.data both.brbe; do
			run -0 --separate-stderr perf-brbe report -i $input
			contains "$stderr" " samples of $name, as it "
			contains "$output" "40 branches in 20 samples"
			same "$(rows event -i $input | cut -d' ' -f1 | sort)" "$(sort <<<"cycles"$'\n'"$name")"
		done
		same "$(share 0x200 --event "$name")" 100
	done
}

@test "the cycles of two kinds of core are alike" {
	generate <<'PY'
for pmu, source in (8, 0x100), (9, 0x200):
    event = r.event(name=f"armv8_pmuv3_{pmu}/cycles/", config=pmu << 32, fields=USUAL | IDENTIFIER)
    r.sample(branch(source, 16), event=event)
PY
	run -0 --separate-stderr perf-brbe report
	same "$stderr" ""
	same "$(share 0x100)" 50
}

@test "a profile takes the event that its binary was recorded on, and no event of misses" {
	build counted
	path='e = Elf("counted"); r.load(e); call = branch(e["_start"] + 4, e["direct"], "CALL")'
	path+='; back = branch(e["direct"] + 4, e["tail"], "UNCOND")'
	generate misses.data <<<"r.event(name='branch-misses', config=5); $path; r.sample(back, call)"
	profile=(profile --binary counted --format bolt -o -)
	refuses 1 "taken on branch-misses, which is not known to measure" "${profile[@]}" -i misses.data
	contains "$(perf-brbe "${profile[@]}" -i misses.data --event branch-misses)" direct
	generate ours.data <<<"r.event(name='instructions', config=1); $path; r.sample(back, call)"
	generate others.data <<<'[r.sample(branch(16, 32)) for n in range(99)]'
	contains "$(perf-brbe "${profile[@]}" -i others.data -i ours.data)" direct
}

@test "what is learned from a large recording does not depend on the threads" {
	sampled <<'PY'
path = [(0x100, 2), (0x200, 0), (0x300, 40)] * 3 + [(0x400, 3), (0x500, 1)] * 4
sample_each_cycle(r, path * 2, 64)
r.data *= 70
PY
	holds "$(info .branches) > 2 ^ 20"
	near "$(share 0x300)" 17.65 0.3
	for jobs in 1 3; do
		perf-brbe merge --jobs $jobs -o $jobs.brbe perf.data
	done
	cmp 1.brbe 3.brbe
}

@test "on a real LBR recording, the slow arm is nearer its true 40% by weight than by count" {
	shared lbr-skylake-pie-4.13
	perf-brbe report -i lbr-skylake-pie-4.13.data --sort addr_from --format json >arms
	for field in count weight; do
		jq -s "map({(.addr_from // \"\"): .$field}) | add | .\"0x5629ec7428f4\" /
			(.\"0x5629ec7428f4\" + .\"0x5629ec7428e3\")" arms >$field
	done
	holds "$(<count) < $(<weight) && $(<weight) < 0.4"
}
