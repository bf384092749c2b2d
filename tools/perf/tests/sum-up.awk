# SPDX-License-Identifier: GPL-2.0
# Passes TAP through, and ends it with the totals. Fails if a test did.
{ print }
/^1\.\.[0-9]+$/ { planned += substr($0, 4) }
/^ok .*# (skip|SKIP)/ { skipped++; next }
/^ok / { passed++ }
/^not ok / { failed++ }
END {
	# Tests that never reported have failed.
	if (planned > passed + skipped + failed)
		failed = planned - passed - skipped
	printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
	exit failed || !passed
}
