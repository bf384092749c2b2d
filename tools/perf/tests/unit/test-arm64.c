// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "arch/arm64/host/capabilities.h"
#include "arch/arm64/model/brbe-model.h"
#include "arch/insn.h"
#include "tests/unit/unit.h"

TEST(instructions_have_their_type_and_distance)
{
	static const struct {
		u32 word;
		enum branch_type type;
		s64 distance;
	} cases[] = {
		{ 0x17ffffff, BRANCH_UNCOND, -4 },	/* b .-4 */
		{ 0x95ffffff, BRANCH_CALL, 0x7fffffc }, /* bl, as far as it goes */
		{ 0x54ffffc1, BRANCH_COND, -8 },	/* b.ne */
		{ 0xb4000040, BRANCH_COND, 8 },		/* cbz x0 */
		{ 0x37ffffe0, BRANCH_COND, -4 },	/* tbnz w0, #31 */
		{ 0xd61f0220, BRANCH_IND, 0 },		/* br x17 */
		{ 0xd73f0822, BRANCH_IND_CALL, 0 },	/* blraa x1, x2 */
		{ 0xd65f0bff, BRANCH_RET, 0 },		/* retaa */
		{ 0xd69f03e0, BRANCH_ERET, 0 },		{ 0xd4000001, BRANCH_SYSCALL, 0 },
		{ 0xd4200000, BRANCH_UNKNOWN, 0 }, /* brk */
		{ 0xd503201f, BRANCH_UNKNOWN, 0 }, /* nop */
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(arm64_insn__decode(cases[i].word).type, cases[i].type);
		assert_int_equal(arm64_insn__decode(cases[i].word).distance, cases[i].distance);
	}
}

TEST(the_filter_can_be_inverted_and_spares_exceptions)
{
	assert_true(brbe_filter__takes(BRBFCR_RTN, BRBE_TYPE_RET));
	assert_false(brbe_filter__takes(BRBFCR_RTN, BRBE_TYPE_BL));
	assert_false(brbe_filter__takes(BRBFCR_RTN | BRBFCR_ENI, BRBE_TYPE_RET));
	assert_true(brbe_filter__takes(BRBFCR_RTN | BRBFCR_ENI, BRBE_TYPE_BL));
	assert_true(brbe_filter__takes(0, BRBE_TYPE_IRQ));
}

TEST(the_buffer_keeps_the_newest_records)
{
	struct brbe_buffer buffer = { .depth = 8 };
	struct brbe_transfer transfer = { .valid = BRBE_VALID_BOTH };

	for (transfer.source = 1; transfer.source <= 100; transfer.source++) {
		transfer.cycle += transfer.source;
		brbe_buffer__record(&buffer, &transfer, BRBCR_CC);
	}
	assert_int_equal(brbe_buffer__read(&buffer, 7).source, 93);
	assert_int_equal(brbe_buffer__read(&buffer, 7).info, 93ULL << 32 | 3);
	assert_int_equal(brbe_buffer__read(&buffer, 8).info, 0);
	brbe_buffer__invalidate(&buffer);
	brbe_buffer__record(&buffer, &transfer, BRBCR_CC);
	assert_int_equal(brbe_buffer__read(&buffer, 0).info, BIT(46) | 3);
	assert_int_equal(brbe_buffer__read(&buffer, 1).info, 0);
}

TEST(two_records_in_one_cycle_have_a_known_count_of_zero)
{
	struct brbe_buffer buffer = { .depth = 8 };
	struct brbe_transfer transfer = { .valid = BRBE_VALID_BOTH, .cycle = 5 };

	brbe_buffer__record(&buffer, &transfer, BRBCR_CC);
	brbe_buffer__record(&buffer, &transfer, BRBCR_CC);
	assert_int_equal(brbe_buffer__read(&buffer, 1).info, BIT(46) | 3);
	assert_int_equal(brbe_buffer__read(&buffer, 0).info, 3);
}

static void expect_verdict(struct host_caps caps, bool can_record, const char *words)
{
	struct host_verdict verdict = host_caps__judge(&caps);

	assert_int_equal(verdict.can_record, can_record);
	assert_true(strstr(verdict.cause, words) ||
		    (verdict.remedy && strstr(verdict.remedy, words)));
}

TEST(doctor_names_each_obstacle)
{
	struct host_caps caps = { .uts = { .machine = "aarch64", .release = "6.12.1" },
				  .paranoid = 2 };

	expect_verdict(caps, false, "linux-perf");
	caps.has_perf = true;
	expect_verdict(caps, true, "user and kernel");
	caps.kernel_branches_error = EACCES;
	expect_verdict(caps, true, "paranoid=1");
	caps.branches_error = EOPNOTSUPP;
	expect_verdict(caps, false, "older than");
	memcpy(caps.uts.release, "6.101", 6);
	expect_verdict(caps, false, "SBRBE");
	caps.cycles_error = ENOENT;
	expect_verdict(caps, false, "no PMU");
	caps.virtual_machine = true;
	expect_verdict(caps, false, "virtual machine");
	caps.branches_error = EPERM;
	expect_verdict(caps, false, "security policy");
	caps.paranoid = 3;
	expect_verdict(caps, false, "paranoid=2");
	memcpy(caps.uts.machine, "x86_64", 7);
	expect_verdict(caps, false, "--emulate");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(instructions_have_their_type_and_distance),
		cmocka_unit_test(the_filter_can_be_inverted_and_spares_exceptions),
		cmocka_unit_test(the_buffer_keeps_the_newest_records),
		cmocka_unit_test(two_records_in_one_cycle_have_a_known_count_of_zero),
		cmocka_unit_test(doctor_names_each_obstacle),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
