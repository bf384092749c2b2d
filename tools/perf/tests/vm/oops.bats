#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the guest's kernel printed when the module crash_guest crashed it.

load ../shell/common
load guest

# last_branches FILE: the list, without offsets.
last_branches()
{
	tr -d '\r' <"$GUEST/$1" | awk '/^Last branches/ { list = ""; on = 1; next }
		on && / -> / { list = list $0 "\n"; next } { on = 0 } END { printf "%s", list }' |
		sed -E 's|\+0x[0-9a-f]+/0x[0-9a-f]+||g; s/ \[crash_guest\]//g; s/ +/ /g; s/^ //'
}

needs_option()
{
	[[ $MODES == *oops* ]] || skip "this guest boots without brbe_oops"
}

@test "the kernel oopses six times, and shows branches only with brbe_oops" {
	same "$(grep -c '^Internal error: Oops' "$GUEST/console")" 6
	[[ $MODES == *oops* ]] && lists=7 || lists=0
	same "$(grep -c '^Last branches' "$GUEST/console")" "$lists"
}

@test "the oops names the function that jumped to NULL, which its call trace does not" {
	needs_option
	for name in jump with-perf after-perf after-hotplug; do
		same "$(last_branches $name.oops | head -2)" $'iabort 0x0 -> vectors\nbr crash_guest_jump -> 0x0'
		grep -q '^Call trace:' "$GUEST/$name.oops"
		same "$(grep -v ' -> ' "$GUEST/$name.oops" | grep -c crash_guest_jump)" 0
	done
}

@test "the oops names the function that returned to a wild address" {
	needs_option
	same "$(last_branches return.oops | sed -n 2p)" "ret crash_guest_return -> 0x4141414140"
}

@test "a load from NULL shows the way to it" {
	needs_option
	same "$(last_branches load.oops | head -2)" $'dabort crash_guest_load -> vectors\nbl crash_write -> crash_guest_load'
}

@test "a panic shows the way to it" {
	needs_option
	contains "$(last_branches console)" "bl panic -> vpanic"
	# A module calls the kernel through a veneer.
	contains "$(last_branches console | grep -A1 -e '-> panic$')" "bl crash_write ->"
}

@test "an event for user branches goes on through an oops, and gets none of the kernel's" {
	patched script -i "$GUEST/shared.data" -F comm,brstack >samples
	holds "$(grep -c '^ *calc .*/' samples) > 10"
	same "$(entries <samples | grep -cE '(^|/)0x[0-9a-f]{16}/')" 0
}
