#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0

# Its trap check wants 0 to 9 cycles for the exception, which silicon need not give.
@test "the kernel's own test_brstack.sh passes, and skips nothing" {
	cat "$GUEST/brstack.log"
	[ "$(cat "$GUEST/brstack.status")" = 0 ]
	[ "$(grep -ci skip "$GUEST/brstack.log")" = 0 ]
}
