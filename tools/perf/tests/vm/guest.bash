# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the tests of a guest's results share. check.sh sets GUEST, KERNEL and MODES.

VM=$BRBE_BUILD/vm
GUEST_ROOT=$VM/initramfs/$KERNEL
PATCHED_PERF=$VM/mainline-perf/perf
[ "$KERNEL" != linux ] || PATCHED_PERF=$VM/perf/perf

patched()
{
	"$PATCHED_PERF" "$@"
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
