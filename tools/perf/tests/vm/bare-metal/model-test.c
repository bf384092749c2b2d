// SPDX-License-Identifier: GPL-2.0
/* Checks QEMU's BRBE against the architecture, with no driver in between. */
#include "machine.h"

#define CCU BIT(46)
#define SVC_AT_EL1 0x115
#define SVC_AT_EL2 0x215
#define VECTOR(offset) ((uint64_t)vectors + (offset))

#define EXPECT_RECORD(n, valid, type, el, from, to)                                  \
	do {                                                                         \
		EXPECT(records[n].info & 0x3fc3, (valid) | (el) << 6 | (type) << 8); \
		EXPECT(records[n].source, from);                                     \
		EXPECT(records[n].target, to);                                       \
	} while (0)

/* The order of "accesses" in start.S. */
enum access {
	READ_IDR,
	READ_CR,
	WRITE_CR,
	WRITE_FCR,
	READ_TGT,
	WRITE_INJ,
	IALL,
	INJ,
	WRITE_EL12
};

static unsigned int try(int el, enum access access, uint64_t value)
{
	return run(el, &accesses[2UL * access], value);
}

static unsigned int depth(void)
{
	return MRS(BRBIDR0) & 0xff;
}

static void test_reset(void)
{
	EXPECT(MRS(id_aa64dfr0_el1) >> 52 & 15, 1);
	EXPECT(MRS(BRBIDR0) >> 8, 0x50);
	EXPECT((MRS(BRBCR_EL1) | MRS(BRBCR_EL2)) & (E0BRE | EXBRE), 0);
	prepare(~0ULL, 0);
	EXPECT(MRS(BRBCR_EL1), 0xc0017b);
	MSR(BRBFCR, ~0ULL);
	EXPECT(MRS(BRBFCR), 0x307f0080);
}

static void test_types(void)
{
	for (int el = 0; el <= 2; el++) {
		prepare(E0BRE | EXBRE, EXBRE);
		run(el, six_types, 0);
		EXPECT(nr_records, 6);
		EXPECT_RECORD(5, 3, 0, el, at_b, at_br);
		EXPECT_RECORD(4, 3, 1, el, at_br, at_bl);
		EXPECT_RECORD(3, 3, 2, el, at_bl, at_blr);
		EXPECT_RECORD(2, 3, 3, el, at_blr, at_ret);
		EXPECT_RECORD(1, 3, 5, el, at_ret, at_cond);
		EXPECT_RECORD(0, 3, 8, el, at_cond, at_end);
	}
	run(0, always, 0);
	EXPECT_RECORD(0, 3, 8, 0, always, always + 1);
}

static void test_tags(void)
{
	prepare(E0BRE, 0);
	MSR(tcr_el1, BIT(37));
	run(0, jump, (uint64_t)do_svc | 0x5aULL << 56);
	MSR(tcr_el1, 0);
	EXPECT_RECORD(0, 3, 1, 0, jump, do_svc);
}

static void test_banks(void)
{
	prepare(E0BRE, 0);
	run(0, ladder, 0);
	EXPECT(nr_records, depth());
	for (uint64_t n = 0; n < nr_records; n++)
		EXPECT_RECORD(n, 3, 0, 0, ladder_end - 2 * n - 2, ladder_end - 2 * n);
}

static void test_filters(void)
{
	/* In the order of BRBFCR's bits. */
	static const uint8_t types[] = { 0, 1, 5, 3, 2, 8 };

	for (int i = 0; i < 6; i++) {
		prepare(E0BRE, 0);
		MSR(BRBFCR, BIT(17 + i));
		run(0, six_types, 0);
		EXPECT(nr_records, 1);
		EXPECT(records[0].info >> 8 & 63, types[i]);

		prepare(E0BRE, 0);
		MSR(BRBFCR, BIT(16) | BIT(17 + i));
		run(0, six_types, 0);
		EXPECT(nr_records, 5);
		for (int n = 0; n < 5; n++)
			EXPECT((records[n].info >> 8 & 63) == types[i], false);
	}
}

static unsigned int count_at(int el)
{
	run(el, always, 0);
	return nr_records;
}

static void test_prohibited(void)
{
	for (int el = 0; el <= 2; el++) {
		prepare((el != 0) * E0BRE | (el != 1) * EXBRE, E0BRE | (el != 2) * EXBRE);
		EXPECT(count_at(el), 0);
	}
	for (int host = 0; host <= 1; host++) {
		prepare(host ? 0 : E0BRE, host ? E0BRE : 0);
		MSR(hcr_el2, HCR_RW | HCR_TGE);
		EXPECT(count_at(0), host);
	}
	for (uint64_t sbrbe = 0; sbrbe < 4; sbrbe++) {
		for (int secure = 0; secure <= 1; secure++) {
			prepare(EXBRE, 0);
			MSR(mdcr_el3, sbrbe << 32);
			MSR(scr_el3, SCR_USUAL ^ secure);
			EXPECT(count_at(1), sbrbe > (uint64_t)secure);
		}
	}
	prepare(E0BRE | EXBRE | EXCEPTION, 0);
	MSR(BRBFCR, ALL_TYPES | PAUSED);
	EXPECT(count_at(0), 0);
}

static void expect_exception(const void *code, uint64_t x0, int type, uint64_t source)
{
	prepare(E0BRE | EXBRE | EXCEPTION, 0);
	MSR(BRBFCR, 0);
	run(0, code, x0);
	EXPECT(nr_records, 1);
	EXPECT_RECORD(0, 3, type, 1, source, VECTOR(0x400));
}

static void test_synchronous(void)
{
	static uint64_t watched;

	expect_exception(do_svc, 0, 0x22, (uint64_t)(do_svc + 1));
	expect_exception(do_udf, 0, 0x23, (uint64_t)do_udf);
	expect_exception(do_brk, 0, 0x26, (uint64_t)do_brk);
	expect_exception(jump, (uint64_t)do_svc + 2, 0x2a, (uint64_t)do_svc + 2);
	expect_exception(jump, BIT(54), 0x2b, BIT(54));
	expect_exception(do_load, (uint64_t)&watched + 1, 0x2c, (uint64_t)do_load);
	MSR(oslar_el1, 0);
	MSR(mdscr_el1, BIT(15));
	MSR(dbgwvr0_el1, &watched);
	MSR(dbgwcr0_el1, 0xff << 5 | 3 << 3 | 2 << 1 | 1);
	expect_exception(do_load, (uint64_t)&watched, 0x27, (uint64_t)do_load);
	MSR(dbgwcr0_el1, 0);

	prepare(EXBRE, EXBRE | EXCEPTION);
	run(1, do_hvc, 0);
	EXPECT_RECORD(0, 3, 0x22, 2, do_hvc + 1, VECTOR(0x400));
}

static void test_asynchronous(void)
{
	/* HCR_EL2's VI, VF and VSE, each with its routing bit. */
	static const uint16_t causes[] = { 0x90, 0x48, 0x120 }, types[] = { 0x2e, 0x2f, 0x24 };

	for (uint64_t i = 0; i < 3; i++) {
		prepare(EXBRE | EXCEPTION, 0);
		MSR(hcr_el2, HCR_RW | causes[i]);
		run(1, do_udf, 0);
		EXPECT_RECORD(0, 3, types[i], 1, do_udf, VECTOR(0x280 + 0x80 * i));
	}
}

static void return_and_call(uint64_t brbcr_el1, uint64_t brbcr_el2)
{
	prepare(brbcr_el1, brbcr_el2);
	MSR(elr_el1, do_svc);
	MSR(spsr_el1, 0);
	run(1, do_eret, 0);
}

static void test_half_records(void)
{
	for (int enables = 1; enables <= 3; enables++) {
		int user = enables & 1, kernel = enables >> 1;

		return_and_call(enables | EXCEPTION | ERTN, 0);
		EXPECT(nr_records, 2);
		EXPECT_RECORD(1, kernel << 1 | user, 7, 0, kernel ? do_eret : 0, user ? do_svc : 0);
		EXPECT_RECORD(0, user << 1 | kernel, 0x22, kernel, user ? do_svc + 1 : 0,
			      kernel ? VECTOR(0x400) : 0);
	}
	return_and_call(EXCEPTION | ERTN, 0);
	EXPECT(nr_records, 0);
	return_and_call(E0BRE | EXBRE, EXCEPTION | ERTN);
	EXPECT(nr_records, 0);
}

static uint64_t time_rounds(uint64_t rounds, uint64_t brbcr_el1, uint64_t brbcr_el2)
{
	prepare(E0BRE | brbcr_el1, brbcr_el2);
	MSR(BRBFCR, BIT(17) | BIT(21));
	run(0, countdown, rounds);
	EXPECT(nr_records, 2);
	EXPECT(records[1].info >> 32, CCU >> 32);
	return records[0].info >> 32;
}

static void test_cycles(void)
{
	EXPECT(time_rounds(10, CC, CC), 2 * 10 + 1);
	/* 2001 is rounded down to (256 + 244) << 2 */
	EXPECT(time_rounds(1000, CC, CC), 3 << 8 | 244);
	EXPECT(time_rounds(1 << 19, CC, CC), 0x3fff);
	EXPECT(time_rounds(10, CC, 0), CCU >> 32);
	EXPECT(time_rounds(10, 0, CC), CCU >> 32);
}

static bool misses(const void *target, uint64_t brbcr_el1, uint64_t brbcr_el2)
{
	prepare(E0BRE | brbcr_el1, brbcr_el2);
	run(0, jump, (uint64_t)target);
	return records[0].info & BIT(5);
}

static void test_mispredictions(void)
{
	EXPECT(misses(do_udf, MPRED, MPRED), true);
	EXPECT(misses(do_udf, MPRED, MPRED), false);
	EXPECT(misses(do_brk, MPRED, 0), false);
	EXPECT(misses(do_udf, 0, MPRED), false);
}

static bool freezes(int counter, uint64_t brbcr_el1, uint64_t brbcr_el2)
{
	prepare(E0BRE | brbcr_el1, brbcr_el2);
	MSR(mdcr_el2, 2);
	MSR(pmovsset_el0, BIT(counter));
	/* Not while in a prohibited region. */
	EXPECT(MRS(BRBFCR) & PAUSED, 0);
	EXPECT(count_at(0), !(MRS(BRBFCR) & PAUSED));
	return MRS(BRBFCR) & PAUSED;
}

static void test_freeze_conditions(void)
{
	EXPECT(freezes(1, FZP, 0), true);
	EXPECT(freezes(1, 0, FZP), false);
	EXPECT(freezes(2, FZP, 0), false);
	EXPECT(freezes(2, 0, FZP), true);
	EXPECT(freezes(31, FZP, FZP), false);
}

/* This also needs the overflow to come on time under -icount. */
static void test_freeze_on_overflow(void)
{
	uint64_t before = MRS(cntpct_el0), steps;

	prepare(E0BRE | FZP | 1 << 5, 3 << 5);
	MSR(cntvoff_el2, BIT(40));
	/* Instructions, at EL0 only. */
	MSR(pmevtyper0_el0, BIT(31) | 8);
	MSR(pmevcntr0_el0, (uint32_t)-50);
	MSR(pmcntenset_el0, 1);
	MSR(pmcr_el0, 1);
	run(0, ladder, 0);
	steps = (records[0].target - (uint64_t)ladder) / 8;
	EXPECT(steps >= 48 && steps <= 52, true);
	EXPECT(MRS(BRBFCR) & PAUSED, PAUSED);
	EXPECT(MRS(BRBTS) >= before && MRS(BRBTS) <= MRS(cntpct_el0), true);

	/* It is a level: unpausing does not help while the flag is set. */
	MSR(BRBFCR, ALL_TYPES);
	MSR(BRBCR_EL2, 0);
	run(0, always, 0);
	EXPECT(records[0].target, ladder + 2 * steps);
	EXPECT(MRS(BRBTS) + BIT(40) - before < 100000, true);
}

static void test_inject(void)
{
	prepare(E0BRE, 0);
	run(0, always, 0);
	MSR(BRBINFINJ, 0x3902 | CCU);
	MSR(BRBSRCINJ, 0x1234);
	MSR(BRBTGTINJ, 0x5678);
	try(1, INJ, 0);
	EXPECT(nr_records, 2);
	EXPECT_RECORD(0, 2, 0x39, 0, 0x1234, 0);
	EXPECT_RECORD(1, 3, 8, 0, always, always + 1);
	try(1, IALL, 0);
	EXPECT(nr_records, 0);
}

static void test_host_extensions(void)
{
	prepare(0, 0);
	EXPECT(try(2, WRITE_EL12, FZP), 0x200);
	try(2, WRITE_CR, CC);
	EXPECT(MRS(BRBCR_EL1), CC);
	MSR(hcr_el2, HCR_RW | HCR_E2H);
	try(2, WRITE_CR, ERTN);
	EXPECT(try(2, WRITE_EL12, FZP), SVC_AT_EL2);
	EXPECT(MRS(BRBCR_EL2), ERTN);
	EXPECT(MRS(BRBCR_EL1), FZP);
}

static void test_traps(void)
{
	static const struct {
		uint64_t read, write, instruction;
	} bits[] = {
		[READ_IDR] = { BIT(59), 0, 0 }, [READ_CR] = { BIT(60), 0, 0 },
		[WRITE_CR] = { 0, BIT(60), 0 }, [WRITE_FCR] = { 0, BIT(60), 0 },
		[READ_TGT] = { BIT(61), 0, 0 }, [WRITE_INJ] = { 0, BIT(61), 0 },
		[IALL] = { 0, 0, BIT(56) },	[INJ] = { 0, 0, BIT(55) },
	};

	for (enum access access = READ_IDR; access <= INJ; access++) {
		prepare(0, 0);
		EXPECT(try(0, access, 0), 0x100);
		MSR(HDFGRTR, bits[access].read);
		MSR(HDFGWTR, bits[access].write);
		MSR(HFGITR, bits[access].instruction);
		EXPECT(try(1, access, 0), SVC_AT_EL1);
		MSR(HDFGRTR, NO_REGISTER_TRAPS & ~bits[access].read);
		MSR(HDFGWTR, NO_REGISTER_TRAPS & ~bits[access].write);
		MSR(HFGITR, NO_INSTRUCTION_TRAPS & ~bits[access].instruction);
		EXPECT(try(1, access, 0), 0x218);
		EXPECT(try(2, access, 0), SVC_AT_EL2);
		MSR(scr_el3, SCR_USUAL & ~SCR_FGTEN);
		for (uint64_t sbrbe = 0; sbrbe < 4; sbrbe++) {
			MSR(mdcr_el3, sbrbe << 32);
			EXPECT(try(1, access, 0), sbrbe & 1 ? SVC_AT_EL1 : 0x318);
		}
		MSR(scr_el3, SCR_USUAL & ~SCR_NS);
		MSR(mdcr_el3, BIT(32));
		EXPECT(try(1, access, 0), 0x318);
	}
}

const struct test tests[] = {
	{ "identification, reset and reserved bits", test_reset },
	{ "the six branch types at each level", test_types },
	{ "a target loses its tag", test_tags },
	{ "the newest records, in both banks", test_banks },
	{ "type filters, including and excluding", test_filters },
	{ "prohibited regions and pausing", test_prohibited },
	{ "synchronous exceptions", test_synchronous },
	{ "IRQ, FIQ and SError", test_asynchronous },
	{ "ERET and half records", test_half_records },
	{ "cycle counts", test_cycles },
	{ "mispredictions", test_mispredictions },
	{ "which overflows freeze", test_freeze_conditions },
	{ "a counter's overflow freezes on time", test_freeze_on_overflow },
	{ "BRB INJ and BRB IALL", test_inject },
	{ "BRBCR with and without E2H", test_host_extensions },
	{ "traps to EL2 and EL3", test_traps },
	{ 0, 0 },
};
