#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The guides' commands, as they are printed.

load common

GUIDES=$ROOT/tools/perf/Documentation

follow()
{
	cp "$WORKLOADS/calc.c" .
	run python3 "$BATS_TEST_DIRNAME/guide.py" "$1"
}

# fall N: the Nth pair of exact counts in the output shows a tenth fewer taken branches.
fall()
{
	local counts

	mapfile -t counts < <(sed -nE 's/^([0-9]+) branches$/\1/p; s/.* ([0-9]+) branches .*null.*/\1/p' <<<"$output")
	holds "${counts[2 * $1 - 1]} < 0.9 * ${counts[2 * $1 - 2]}"
}

@test "the AutoFDO guide saves branches with clang and with GCC" {
	follow "$GUIDES/guide-autofdo.md"
	same "$status" 0
	fall 1
	fall 2
}

@test "the BOLT guide saves branches" {
	follow "$GUIDES/guide-bolt.md"
	same "$status" 0
	fall 1
}

@test "the guides that need hardware use commands and options that exist" {
	for guide in "$GUIDES"/guide-{hardware,driver,kernel}.md; do
		follow "$guide"
		same "$status" 0
		contains "$output" "usage: "
	done
}

@test "a guide fails if a command does, prints something else, or is wrong usage" {
	for block in $'console\n$ false\n$ true' $'console\n$ echo 1 fish\n2 fishes' $'sh\nperf brbe info --nope'; do
		# shellcheck disable=SC2016
		printf '```%s\n```\n' "$block" >guide.md
		follow guide.md
		contains "$status $output" "1 Traceback"
		contains "$output" AssertionError
	done
}
