#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The patched perf's types and levels, on what the guest's unpatched perf recorded and printed.

load ../shell/common
load guest

@test "the patched perf passes its own test" {
	patched test 'Decode branch types' 2>&1 | grep ': Ok$'
}

@test "the patched perf sorts by type and level" {
	patched report -i "$GUEST/both.data" -b --stdio -q -n --sort branch_type,branch_priv >rows
	same "$(awk 'NF == 4 { n[$3] += $2 } END { for (t in n) print t, n[t] }' rows | sort)" \
		"$(stock_counts | sort)"
	grep -E 'ERET +user' rows
	grep -E 'FAULT_DATA +kernel' rows
}

@test "the patched perf adds BRBINF's fields only when asked" {
	patched script -i "$GUEST/both.data" -F brstack | entries >plain
	patched script -i "$GUEST/both.data" -F brstack,brpriv | entries >longer
	cut -d/ -f3- plain | cmp - <(entries <"$GUEST/both.script" | cut -d/ -f3-)
	cut -d/ -f-8 longer | cmp - plain
	# Mainline's driver does not say at which level the kernel runs.
	[ "$KERNEL" = linux ] && level=EL1 || level=-
	same "$(grep -E 'SYSCALL|FAULT_DATA|ERET/-/user' longer | cut -d/ -f7,9- | sort -u)" \
		"$(printf '%s\n' ERET/user/0x07/EL0 "FAULT_DATA/kernel/0x2c/$level" "SYSCALL/kernel/0x22/$level")"
}

@test "the patched perf gives Python the same fields as perf brbe" {
	cat >handler.py <<-'END'
		def process_event(event):
		    for entry in event["brstack"]:
		        print(*(entry[key] for key in ("type", "priv", "brbinf_type", "el")))
	END
	patched script -i "$GUEST/both.data" -s handler.py | sed 's/None/null/g' >theirs
	[ -s theirs ]
	perf-brbe script -i "$GUEST/both.data" --format json |
		jq -r '"\(.type) \(.priv) \(.brbinf_type) \(.el)"' | cmp - theirs
}

@test "the Python handler's totals equal report's under the patched perf" {
	BRBE_PATCHED_PERF=$PATCHED_PERF bats --tap -f patched "$ROOT/tools/perf/tests/shell/python.bats" >tap
	grep '^ok' tap
	same "$(grep -c '# skip' tap)" 0
}
