#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A recording that our driver made under QEMU: both.data of 'make check-vm', with the lines of
# /proc/kallsyms that it needs. The values are those of the guest's unpatched perf 6.12.

load common

unpack()
{
	xz -dc "$ROOT/tools/perf/tests/fixtures/guest.data.xz" >perf.data
	xz -dc "$ROOT/tools/perf/tests/fixtures/guest.kallsyms.xz" >kallsyms
}

@test "the driver's recording has its types and levels" {
	unpack
	same "$(perf-brbe report --sort type --format json | jq -r '"\(.count) \(.type)"' | sort -k2 | xargs)" \
		"16985 CALL 37944 COND 5 ERET 5 FAULT_DATA 9 IND 363 IND_CALL 17537 RET 1 SYSCALL 3135 UNCOND"
	same "$(perf-brbe script --type ERET,FAULT_DATA,SYSCALL --format json |
		jq -r '"\(.type) \(.priv) \(.brbinf_type) \(.el)"' | sort -u)" \
		$'ERET user 7 0\nFAULT_DATA kernel 44 1\nSYSCALL kernel 34 1'
}

@test "the driver's recording has its kernel symbols, under KASLR" {
	unpack
	same "$(perf-brbe script --kallsyms kallsyms --type ERET,FAULT_DATA --format json |
		jq -r '.symbol_from // .symbol_to' | sort -u | xargs)" "ret_to_user vectors"
}

@test "history shows the driver's exceptions going into the kernel and back" {
	unpack
	perf-brbe history --kallsyms kallsyms >text
	grep -q 'system call, EL0 -> EL1: vectors+0x400' text
	grep -q 'data fault, EL0 -> EL1: vectors+0x400' text
	same "$(grep -c 'EL1 -> EL0' text)" 5
}
