#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Cut and damaged recordings, on the plain and the sanitized build: a few, or DAMAGE_COPIES.

load ../shell/common
load seeds

BUILD=${BRBE_BUILD:-$ROOT/build}

# damage COPIES RECORDING...
damage()
{
	local copies=$1

	shift
	run "$BATS_TEST_DIRNAME/damage.py" --copies "$copies" --seed "${DAMAGE_SEED:-1}" \
		--program "$BUILD/perf-brbe" --program "$BUILD/sanitized/perf-brbe" \
		--keep "$BUILD/damaged" "$@"
	echo "$output"
	same "$status" 0
	# Copies that were all refused at once would show little.
	[[ $output != *" 0 read"* && $output != *" 0 refused"* ]]
	[ -z "${DAMAGE_COPIES-}" ] || echo "# $output" >&3
}

@test "cut and damaged copies of real recordings crash no command" {
	need_shared
	damage "${DAMAGE_COPIES:-50}" "$RECORDINGS"/*.data.xz
}

@test "nor do copies of the tests' own, whose binaries are at hand" {
	mkdir seeds
	seed_perf_data
	build calc
	emulate 0 -c 200003 -o seeds/emulated.data -- ./calc
	emulate 0 -c 20011 --spe --spe-pmus 2 -o seeds/spe.data -- ./calc
	perf-brbe merge -o seeds/merged.brbe seeds/emulated.data seeds/spe.data
	# Only above 4 MB is the first pass shared out among threads.
	[ -z "${DAMAGE_COPIES-}" ] || emulate 0 -c 4001 -o seeds/long.data -- ./calc 3000
	perf script -i seeds/emulated.data --header --show-mmap-events -F pid,ip,brstack >seeds/text
	damage $((${DAMAGE_COPIES:-160} / 4)) seeds/* "$ROOT/tools/perf/tests/fixtures/guest.data.xz"
}

@test "a crash, a sanitizer's report and a silent failure count as faults" {
	echo recording >sound
	for ending in 'kill -SEGV $$' 'exit 99' 'exit 1' 'echo error: out of memory >&2; exit 1'; do
		printf '#!/bin/sh\n%s\n' "$ending" >program
		chmod +x program
		run "$BATS_TEST_DIRNAME/damage.py" --copies 1 --program ./program sound
		same "$status" 1
		contains "$output" "1 faults"
	done
	[ -e damaged/0-sound ]
}
