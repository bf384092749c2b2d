#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh BUILD...: runs the unit and shell tests against each build, side by side, and sums up.
# Those in fuzz run once, and find their builds inside the first.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# run_bats BUILD FOLDER
run_bats()
{
	BRBE_BUILD=$(realpath "$1") bats --tap --print-output-on-failure "$here/$2" ||
		echo "# bats ended with $?"
}

run_suite()
{
	local source name

	for source in "$here"/unit/test-*.c; do
		name=$(basename "$source" .c)
		CMOCKA_MESSAGE_OUTPUT=TAP "$1/unit/$name" || echo "not ok - $name ended with $?"
	done
	run_bats "$1" shell
}

for ((i = 1; i <= $#; i++)); do
	{
		run_suite "${!i}"
		if ((i == 1)); then
			run_bats "$1" fuzz
		fi
	} >"$logs/$i" 2>&1 </dev/null &
done
wait

for ((i = 1; i <= $#; i++)); do
	echo "# ${!i}"
	cat "$logs/$i"
done | awk -f "$here/sum-up.awk"
