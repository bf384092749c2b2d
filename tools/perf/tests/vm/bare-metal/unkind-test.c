// SPDX-License-Identifier: GPL-2.0
/* Checks that the model makes the harder choices when asked. check.sh gives the properties. */
#include "machine.h"

#define MISPREDICTED BIT(5)

static void test_isb(void)
{
	prepare(E0BRE, 0);
	run(0, do_isb, 0);
	EXPECT(nr_records, 1);
	EXPECT(records[0].info & 0x3fc3, 3);
	EXPECT(records[0].source, do_isb);
	EXPECT(records[0].target, do_isb + 1);
}

static void test_zero_cycles(void)
{
	unsigned int zeros = 0, cycles = 0;

	prepare(E0BRE | CC, CC);
	run(0, ladder, 0);
	for (int n = 0; n < 64; n++) {
		zeros += !(records[n].info >> 32);
		cycles += records[n].info >> 32;
	}
	EXPECT(zeros, 48);
	EXPECT(cycles, 64);
}

static void test_returns(void)
{
	prepare(E0BRE | EXBRE | MPRED | ERTN, MPRED);
	run(0, nested, 0);
	EXPECT(nr_records, 6);
	EXPECT(records[2].info & MISPREDICTED, 0);
	EXPECT(records[1].info & MISPREDICTED, 0);
	EXPECT(records[0].info & MISPREDICTED, MISPREDICTED);
	MSR(elr_el1, do_svc);
	MSR(spsr_el1, 0);
	run(1, do_eret, 0);
	EXPECT(records[0].info & 0x3f20, 0x700 | MISPREDICTED);
}

static void test_late_freeze(void)
{
	prepare(E0BRE | FZP, 0);
	MSR(pmovsset_el0, 1);
	run(0, ladder, 0);
	EXPECT(nr_records, 4);
	EXPECT(MRS(BRBFCR) & PAUSED, PAUSED);

	/* Software never sees the overflow without the freeze. */
	prepare(E0BRE | FZP, 0);
	MSR(pmovsset_el0, 1);
	run(0, always, 0);
	EXPECT(MRS(BRBFCR) & PAUSED, PAUSED);
}

static void test_lazy_writes(void)
{
	prepare(EXBRE, 0);
	run(1, write_then_branch, ALL_TYPES | PAUSED);
	EXPECT(nr_records, 1);
	EXPECT(MRS(BRBFCR) & PAUSED, PAUSED);

	run(1, invalidate_then_read, 0);
	EXPECT(MRS(tpidr_el1) & 3, 3);
	EXPECT(nr_records, 0);

	prepare(EXBRE, 0);
	run(1, write_sync_branch, ALL_TYPES | PAUSED);
	EXPECT(nr_records, 0);
}

/* Of 1000 records, one is not captured. */
static void test_invalidation(void)
{
	unsigned int short_buffers = 0;

	prepare(E0BRE | CC, CC);
	run(0, ladder, 0);
	for (int round = 0; round < 1000; round++) {
		unsigned int before = nr_records;

		run(0, always, 0);
		short_buffers += nr_records < before;
		EXPECT(nr_records == 0 || nr_records == before + (before < 64), true);
	}
	EXPECT(short_buffers, 1);
}

const struct test tests[] = {
	{ "an ISB is a direct branch", test_isb },
	{ "four branches share a cycle", test_zero_cycles },
	{ "deep returns and ERET are mispredicted", test_returns },
	{ "a freeze comes four records late", test_late_freeze },
	{ "writes wait for a barrier", test_lazy_writes },
	{ "the buffer invalidates itself", test_invalidation },
	{ 0, 0 },
};
