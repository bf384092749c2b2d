// SPDX-License-Identifier: GPL-2.0
#include "machine.h"

extern volatile uint32_t uart;

struct record records[64];
unsigned int nr_records;
static bool failed;

static void print(const char *text)
{
	while (*text)
		uart = *text++;
}

static void print_number(uint64_t number, unsigned int base)
{
	char digits[24], *first = &digits[23];

	*first = 0;
	do
		*--first = "0123456789abcdef"[number % base];
	while (number /= base);
	print(first);
}

void expect(uint64_t actual, uint64_t expected, int line)
{
	if (actual == expected)
		return;
	failed = true;
	print("# line ");
	print_number(line, 10);
	print(": 0x");
	print_number(actual, 16);
	print(" is not 0x");
	print_number(expected, 16);
	print("\n");
}

void prepare(uint64_t brbcr_el1, uint64_t brbcr_el2)
{
	MSR(scr_el3, SCR_USUAL);
	MSR(mdcr_el3, BIT(32));
	MSR(hcr_el2, HCR_RW);
	MSR(mdcr_el2, 6);
	MSR(HFGITR, NO_INSTRUCTION_TRAPS);
	MSR(HDFGRTR, NO_REGISTER_TRAPS);
	MSR(HDFGWTR, NO_REGISTER_TRAPS);
	MSR(pmcr_el0, 0);
	MSR(pmovsclr_el0, ~0U);
	MSR(BRBCR_EL1, brbcr_el1);
	MSR(BRBCR_EL2, brbcr_el2);
	MSR(BRBFCR, ALL_TYPES);
	__asm__ volatile("sys #1, c7, c2, #4; isb");
}

void read_records(void)
{
	uint64_t brbfcr = MRS(BRBFCR);

	for (uint64_t bank = 0; bank < 2; bank++) {
		MSR(BRBFCR, PAUSED | bank << 28);
		read_bank(&records[32 * bank]);
	}
	MSR(BRBFCR, brbfcr);
	for (nr_records = 0; nr_records < 64 && (records[nr_records].info & 3);)
		nr_records++;
	for (unsigned int i = nr_records; i < 64; i++)
		EXPECT(records[i].info | records[i].source | records[i].target, 0);
}

unsigned int run(int el, const void *code, uint64_t x0)
{
	uint64_t syndrome = enter(code, el ? el << 2 | 1 : 0, x0);
	unsigned int taken_at = 3;

	/* An SMC comes from a lower level's vectors. */
	if (syndrome >> 26 == 0x17) {
		taken_at = MRS(spsr_el3) >> 2 & 3;
		syndrome = taken_at == 1 ? MRS(esr_el1) : MRS(esr_el2);
	}
	read_records();
	return taken_at << 8 | syndrome >> 26;
}

void run_tests(void)
{
	unsigned int count = 0;

	while (tests[count].name)
		count++;
	print("1..");
	print_number(count, 10);
	print("\n");
	for (const struct test *test = tests; test->name; test++) {
		failed = false;
		test->run();
		print(failed ? "not ok - " : "ok - ");
		print(test->name);
		print("\n");
	}
}
