#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the arm64 build of doctor said in the guest, in GUEST.

load ../shell/common

ASK="next      please post this output in an issue of the perf-brbe project"

@test "the self-check passes with BRBE, and says why it cannot run without" {
	if [ "$(cat "$GUEST/branches")" = none ]; then
		contains "$(cat "$GUEST/doctor.log")" "cannot record: the kernel offers no branch records"
		contains "$(cat "$GUEST/doctor.log")" $'result    not run: no CPU at hand has BRBE that can be sampled\n'"$ASK"$'\nstatus 1'
		return
	fi
	contains "$(cat "$GUEST/doctor.log")" "can record: this user can record user and kernel branches"
	records=$(cat "$GUEST/branches")
	# After a late freeze, the interrupt takes one record.
	[[ $MODES != *unkind* ]] || records=$((records - 1))
	contains "$(cat "$GUEST/doctor.log")" "depth     ok: $records records"
	contains "$(cat "$GUEST/doctor.log")" $'result    passed: 11 ok, 0 failed, 0 skipped\n'"$ASK"$'\nstatus 0'
}
