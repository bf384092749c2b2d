#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh BUILD...: runs the unit and shell tests against each build, side by side, and sums up.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

run_suite()
{
	local source name

	BRBE_BUILD=$(realpath "$1")
	export BRBE_BUILD
	for source in "$here"/unit/test-*.c; do
		name=$(basename "$source" .c)
		CMOCKA_MESSAGE_OUTPUT=TAP "$BRBE_BUILD/unit/$name" || echo "not ok - $name ended with $?"
	done
	bats --tap --print-output-on-failure "$here/shell" || echo "# bats ended with $?"
}

for ((i = 1; i <= $#; i++)); do
	run_suite "${!i}" >"$logs/$i" 2>&1 </dev/null &
done
wait

for ((i = 1; i <= $#; i++)); do
	echo "# ${!i}"
	cat "$logs/$i"
done | awk -f "$here/sum-up.awk"
