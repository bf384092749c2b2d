#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the guest's unpatched perf recorded and printed, in GUEST, and the host's tools on the same.

load ../shell/common
load guest

FILES=(--vmlinux "$VM/linux/vmlinux" --symfs "$GUEST_ROOT")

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
	perf-brbe profile -i "$GUEST/hot.data" --binary "$VM/linux-modules/brbe_guest.ko" -o module.prof
	llvm-profdata show --sample module.prof | grep '^Function: brbe_guest_collatz: [1-9]'
}
