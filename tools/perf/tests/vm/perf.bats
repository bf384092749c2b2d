#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the guest's unpatched perf recorded and printed, in GUEST, and the host's tools on the same.

load ../shell/common

VM=$BRBE_BUILD/vm
FILES=(--vmlinux "$VM/linux/vmlinux" --symfs "$VM/initramfs")

patched()
{
	"$VM/perf/perf" "$@"
}

entries()
{
	tr -s ' ' '\n' | grep /
}

# The type and the count of each kind of entry, as the guest's perf script has them.
stock_counts()
{
	entries <"$GUEST/both.script" | cut -d/ -f7 | sort | uniq -c | awk '{ print $2, $1 }'
}

@test "stock perf report and perf script show the workload's calls" {
	grep -E '^ +[0-9.]+% .* brstack_bench +\[\.\] brstack_foo' "$GUEST/user.report"
	entries <"$GUEST/user.script" | grep -m1 -E '^brstack_foo\+[^/]*/brstack_bar\+0x0/P/-/-/[0-9]+/CALL/'
}

@test "perf brbe counts the types that stock perf prints" {
	same "$(perf-brbe report -i "$GUEST/both.data" --sort type,priv "${FILES[@]}" --format json |
		jq -rs 'group_by(.type)[] | "\(.[0].type) \(map(.count) | add)"' | sort)" \
		"$(stock_counts | sort)"
}

@test "perf brbe names the kernel's functions from vmlinux as stock perf did from kallsyms" {
	calls()
	{
		entries | grep -E '/CALL(/|$)' | cut -d/ -f2 | grep -E '^(do_|el0|handle_|__arm64_sys_)' | sort | uniq -c
	}
	calls <"$GUEST/both.script" >expected
	[ "$(wc -l <expected)" -gt 5 ]
	perf-brbe script -i "$GUEST/both.data" -F brstacksym "${FILES[@]}" | calls | diff - expected
}

@test "history shows a system call and a page fault, and the returns" {
	perf-brbe history -i "$GUEST/both.data" "${FILES[@]}" >text
	grep -m1 'system call, EL0 -> EL1: vectors' text
	grep -m1 'data fault, EL0 -> EL1: vectors' text
	grep -m1 'EL1 -> EL0: getppid' text
	grep -m1 'EL1 -> EL0: touch_page' text
}

@test "history shows the guest's context switches" {
	same "$(perf-brbe history -i "$GUEST/switches.data" "${FILES[@]}" | grep -c 'sched_switch.*prev_comm')" \
		"$(patched script -i "$GUEST/switches.data" -F event | grep -c sched_switch)"
}

@test "the kernel's and the module's profiles name the hot functions" {
	perf-brbe profile -i "$GUEST/hot.data" "${FILES[@]}" --binary "$VM/linux/vmlinux" -o vmlinux.prof
	same "$(head -1 vmlinux.prof | cut -d: -f1)" int_sqrt
	perf-brbe profile -i "$GUEST/hot.data" --binary "$VM/module/brbe_guest.ko" -o module.prof
	llvm-profdata show --sample module.prof | grep '^Function: brbe_guest_collatz: [1-9]'
}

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
	same "$(grep -E 'SYSCALL|FAULT_DATA|ERET/-/user' longer | cut -d/ -f7,9- | sort -u)" \
		$'ERET/user/0x07/EL0\nFAULT_DATA/kernel/0x2c/EL1\nSYSCALL/kernel/0x22/EL1'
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
	BRBE_PATCHED_PERF=$VM/perf/perf bats --tap -f patched "$ROOT/tools/perf/tests/shell/python.bats" >tap
	grep '^ok' tap
	same "$(grep -c '# skip' tap)" 0
}
