#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the arm64 build of record made with perf's options and the driver, in GUEST.

load ../shell/common
load guest

# Debian 12's perf refuses the guest's recordings.
their_script()
{
	patched script --symfs "$GUEST_ROOT" -i "$GUEST/$1" "${@:2}"
}

# made NAME STATUS
made()
{
	same "$(cat "$GUEST/$1.status")" "$2"
	perf-brbe info --strict -i "$GUEST/$1" >/dev/null
}

# tasks NAME: the names of the tasks that have samples.
tasks()
{
	their_script "$1" -F comm | tr -d ' ' | sort -u | xargs
}

guest_calls()
{
	calls_to "$2" -i "$GUEST/$1" --symfs "$GUEST_ROOT"
}

@test "-p and -t record a running task alone, and give its profile" {
	for name in pid.data tid.data; do
		made "$name" 0
		same "$(their_script "$name" -F tid | sort -u | xargs)" "$(cat "$GUEST/service.pid")"
		perf-brbe profile -i "$GUEST/$name" --binary "$GUEST_ROOT/bin/service" -o service.prof
		llvm-profdata show --sample service.prof | grep '^Function: spin: [1-9]'
	done
	same "$(cat "$GUEST/missing.data.status") $(find "$GUEST" -name missing.data)" "1 "
}

@test "-a records every task, and -C those of one CPU" {
	made all.data 0
	contains "$(tasks all.data)" exceptions
	contains "$(tasks all.data)" service
	contains "$(rows type -i "$GUEST/all.data")" SYSCALL
	made cpu.data 0
	same "$(their_script cpu.data -F cpu | sort -u | xargs)" "[000]"
	contains "$(tasks cpu.data)" exceptions
}

@test "-g gives chains and the link register, -e the event, and -q silence" {
	made chains.data 0
	same "$(cat "$GUEST/chains.data.log")" ""
	same "$(their_script chains.data -G -F event | sort -u | xargs)" instructions:u:
	# compute() has no frame, so main() is missing from its chain and only in the link register.
	their_script chains.data -F ip,sym | awk -v RS= '$2 == "compute" { print $4 }' >callers
	holds "$(wc -l <callers) > 20"
	their_script chains.data -G -F ip,uregs | grep -c 'lr:0x'
}

@test "-z compresses, at the frequency of -F" {
	made packed.data 0
	their_script packed.data --header-only >header
	grep -q 'compressed : Zstd' header
	grep -q 'sample_freq } = 5000' header
	grep -q -e '-m 16' header
	same "$(info .samples -i "$GUEST/packed.data")" "$(their_script packed.data -F tid | wc -l)"
	holds "$(info .samples -i "$GUEST/packed.data") > 5"
}

@test "-D leaves out the start" {
	made delayed.data 0
	contains "$(tasks delayed.data)" service
	[[ $(tasks delayed.data) != *exceptions* ]]
}

@test "an aggregate is made of a command, and of a service until a signal" {
	made command.brbe 5
	same "$(cat "$GUEST/command.brbe.out")" out
	contains "$(rows symbol_from -i "$GUEST/command.brbe" --symfs "$GUEST_ROOT")" compute
	made service.brbe 143
	holds "$(guest_calls service.brbe spin) > 10"
}
