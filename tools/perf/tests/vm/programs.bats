#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Recordings that the guest's unpatched perf made with its defaults go through every command.

load ../shell/common
load guest

CALC=$GUEST_ROOT/bin/calc
FILES=(--symfs "$GUEST_ROOT" --kallsyms "$GUEST/kallsyms")
INPUT=(-i "$GUEST/calc.data" "${FILES[@]}")

setup_file()
{
	cd "$BATS_FILE_TMPDIR" || return
	perf-brbe record --emulate --exact -o exact.brbe -- "$CALC" 5000 >exact.out 2>exact.log
	perf-brbe profile -i exact.brbe --binary "$CALC" -o exact.prof
}

# overlap PROFILE OTHER: in percent, by LLVM's measure.
overlap()
{
	llvm-profdata overlap --sample "$1" "$2" | sed -n 's/.*Whole program profile similarity: \(.*\)%/\1/p'
}

branches()
{
	grep -oP '\d+(?= branches)' "$1"
}

@test "info and script agree with the guest's perf, which sampled at a frequency" {
	same "$(info .samples "${INPUT[@]}")" "$(awk '/SAMPLE events/ { print $3; exit }' "$GUEST/calc.stats")"
	holds "$(info .samples "${INPUT[@]}") > 1000"
	holds "$(awk '{ print $1 }' "$GUEST/calc.samples" | sort -u | wc -l) > 10"
	perf-brbe script "${INPUT[@]}" -F brstack >all
	head -300 all | entries | cut -d/ -f1-7 | cmp - <(entries <"$GUEST/calc.script" | cut -d/ -f1-7)
}

# With 4,000 samples, a share's standard error is 0.8 points.
@test "report gives each function the share of instructions that an exact recording does" {
	shares()
	{
		perf-brbe report --preset functions --dso calc --format json "$@" |
			jq -rs '(map(.instructions) | add) as $all | .[] | "\(.symbol_from) \(100 * .instructions / $all)"' | sort
	}
	join <(shares "${INPUT[@]}") <(shares -i "$BATS_FILE_TMPDIR/exact.brbe") >both
	holds "$(wc -l <both) >= 3"
	while read -r _ sampled exact; do
		holds "$sampled > $exact - 3 && $sampled < $exact + 3"
	done <both
}

@test "the kernel gets the share of the cycles that perf's samples give it" {
	theirs=$(awk '{ all += $1 } length($2) == 16 { kernel += $1 } END { print 100 * kernel / all }' \
		"$GUEST/calc.samples")
	ours=$(perf-brbe report --preset functions --limit 0 --format json "${INPUT[@]}" |
		jq -s '100 * (map(select(.dso_from // "" | test("kernel")).cycles) | add) / (map(.cycles) | add)')
	holds "$ours > $theirs - 3 && $ours < $theirs + 3"
}

@test "history, annotate, graph and decode show the program" {
	perf-brbe history "${INPUT[@]}" --calls >calls
	grep -m1 compile_atom calls
	perf-brbe annotate "${INPUT[@]}" --symbol make_up | grep -c 'bl .*make_up'
	perf-brbe graph "${INPUT[@]}" -o calls.dot
	dot -Tplain calls.dot | grep -c '^edge'
	perf-brbe graph "${INPUT[@]}" -o page.html
	grep -c compile_atom page.html
	perf-brbe script "${INPUT[@]}" --format json --type RET >returns
	same "$(jq -r .brbinf_type returns | sort -u)" 5
	contains "$(perf-brbe decode 0x503)" RET
}

@test "merge keeps the profile, and diff finds two recordings alike" {
	perf-brbe merge -o calc.brbe "$GUEST/calc.data"
	perf-brbe profile "${INPUT[@]}" --binary "$CALC" -o direct.prof
	perf-brbe profile -i calc.brbe --binary "$CALC" -o merged.prof
	cmp direct.prof merged.prof
	perf-brbe diff "${FILES[@]}" --dso calc --fail-above 10 "$GUEST/calc.data" "$GUEST/ours.data"
}

@test "the profiles of a file, of a compressed pipe and of record are those of the exact recording" {
	for name in calc pipe ours; do
		perf-brbe profile -i "$GUEST/$name.data" --binary "$CALC" -o "$name.prof" 2>"$name.log"
		grep ', of which 0 rejected' "$name.log"
	done
	holds "$(overlap calc.prof "$BATS_FILE_TMPDIR/exact.prof") > 93"
	holds "$(overlap ours.prof "$BATS_FILE_TMPDIR/exact.prof") > 90"
}

@test "the profile rebuilds the program, which gives the same result with fewer branches" {
	perf-brbe profile "${INPUT[@]}" --binary "$CALC" -o calc.prof
	build calc -fpseudo-probe-for-profiling -fprofile-sample-use=calc.prof -mllvm -enable-ext-tsp-block-placement
	perf-brbe record --emulate --exact -o /dev/null -- ./calc 5000 >out 2>log
	cmp out "$BATS_FILE_TMPDIR/exact.out"
	holds "$(branches log) < 0.9 * $(branches "$BATS_FILE_TMPDIR/exact.log")"
}

# spin() has 20 turns, and every fourth takes the arm on line 5 of the function.
@test "ISBs leave the counts alone, whether or not the core records them" {
	[[ $MODES == *unkind* ]] && expected=1 || expected=0
	same "$(perf-brbe annotate -i "$GUEST/barriers.data" "${FILES[@]}" --symbol relax --format json |
		jq -s 'map(.count) | max > 100')" true
	same "$(rows symbol_from,symbol_to -i "$GUEST/barriers.data" "${FILES[@]}" | grep -c '^relax relax ')" "$expected"
	perf-brbe profile -i "$GUEST/barriers.data" --binary "$GUEST_ROOT/bin/barriers" -o barriers.prof 2>log
	grep ', of which 0 rejected' log
	count()
	{
		awk -v "line=$1:" '/^[^ ]/ { inside = /^spin:/ } inside && $1 == line { print $2 }' barriers.prof
	}
	holds "$(count 5) / $(count 3) > 0.22 && $(count 5) / $(count 3) < 0.28"
	holds "$(count 8) / $(count 3) > 0.9 && $(count 8) / $(count 3) < 1.1"
}
