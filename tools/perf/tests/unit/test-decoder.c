// SPDX-License-Identifier: GPL-2.0
#include "tests/unit/unit.h"
#include "util/brbe-decoder/brbe-decoder.h"

#define VECTORS 0xffff800008010800ULL

/* TYPE, then perf's type and new_type as mainline and as the vendors give them. */
static const struct {
	unsigned int type, mainline[2], vendor[2];
} table[] = {
	{ 0x00, { 2 }, { 2 } },		{ 0x01, { 3 }, { 3 } },
	{ 0x02, { 4 }, { 4 } },		{ 0x03, { 5 }, { 5 } },
	{ 0x05, { 6 }, { 6 } },		{ 0x07, { 11 }, { 11 } },
	{ 0x08, { 1 }, { 1 } },		{ 0x21, { 15, 4 }, { 15, 4 } },
	{ 0x22, { 7 }, { 4 } },		{ 0x23, { 12 }, { 7 } },
	{ 0x24, { 13 }, { 13 } },	{ 0x26, { 15, 6 }, { 15, 6 } },
	{ 0x27, { 15, 7 }, { 15, 7 } }, { 0x2a, { 15, 0 }, { 15, 0 } },
	{ 0x2b, { 15, 2 }, { 15, 2 } }, { 0x2c, { 15, 1 }, { 15, 1 } },
	{ 0x2e, { 12 }, { 12 } },	{ 0x2f, { 15, 3 }, { 15, 3 } },
	{ 0x30, { 0 }, { 0 } },		{ 0x39, { 15, 5 }, { 15, 5 } },
};

static struct brbe_entry entry_of(u64 type, u64 el, u64 valid, const struct brbe_kernel *kernel)
{
	struct brbe_record record = { valid | el << 6 | type << 8, 0x1000, 0x2000 };
	struct brbe_entry entry;

	if (type & BRBE_TYPE_EXCEPTION)
		record.target = VECTORS + (type == BRBE_TYPE_IRQ ? 0x480 : 0x400);
	assert_true(brbe_record__to_entry(&record, kernel, &entry));
	return entry;
}

TEST(every_type_and_level_goes_there_and_back)
{
	static const unsigned int privs[] = { 1, 2, 3, 0 };

	for (int vendor = 0; vendor < 2; vendor++) {
		struct brbe_kernel kernel = { vendor ? BRBE_PRODUCER_VENDOR :
						       BRBE_PRODUCER_MAINLINE,
					      1 };

		for (size_t i = 0; i < ARRAY_SIZE(table) * 4; i++) {
			const unsigned int *expected =
				vendor ? table[i / 4].vendor : table[i / 4].mainline;
			int type = (int)table[i / 4].type, el = (int)(i % 4);
			struct brbe_entry entry = entry_of(type, el, BRBE_VALID_BOTH, &kernel);
			struct brbe_info back = brbe_entry__to_info(&entry, &kernel);

			assert_int_equal(entry.flags >> 20 & 15, expected[0]);
			assert_int_equal(entry.flags >> 26 & 15, expected[1]);
			assert_int_equal(entry.flags >> 30 & 7, privs[el]);
			assert_int_equal(entry.flags & 3, type & 0x20 ? 0 : BRANCH_FLAG_PREDICTED);
			assert_int_equal(back.type, type == 0x30 ? BRBE_TYPE_UNKNOWN : type);
			assert_int_equal(back.el, el == 3 ? -1 : el);
		}
	}
}

TEST(el2_is_the_kernel_under_vhe)
{
	struct brbe_entry entry =
		entry_of(BRBE_TYPE_B, 2, BRBE_VALID_BOTH, &(struct brbe_kernel){ .el = 2 });

	assert_int_equal(branch_flags__priv(entry.flags), BRANCH_PRIV_KERNEL);
	assert_int_equal(brbe_entry__to_info(&entry, &(struct brbe_kernel){ .el = 2 }).el, 2);
	assert_int_equal(brbe_entry__to_info(&entry, &(struct brbe_kernel){}).el, -1);
}

TEST(a_half_record_has_one_end)
{
	struct brbe_kernel kernel = {};
	struct brbe_entry out = entry_of(BRBE_TYPE_IRQ, 0, BRBE_VALID_SOURCE, &kernel);
	struct brbe_entry in = entry_of(BRBE_TYPE_ERET, 0, BRBE_VALID_TARGET, &kernel);

	assert_int_equal(out.to, 0);
	assert_int_equal(branch_flags__priv(out.flags), BRANCH_PRIV_UNKNOWN);
	assert_int_equal(brbe_entry__to_info(&out, &kernel).type, BRBE_TYPE_UNKNOWN);
	assert_int_equal(in.from, 0);
	assert_int_equal(in.flags & 3, 0);
	assert_int_equal(brbe_entry__to_info(&in, &kernel).valid, BRBE_VALID_TARGET);
}

TEST(invalid_records_and_reserved_types_give_no_entry)
{
	struct brbe_entry entry;
	int nr = 0;

	assert_false(brbe_record__to_entry(&(struct brbe_record){ .info = 0x800 },
					   &(struct brbe_kernel){}, &entry));
	for (u64 type = 0; type < BRBE_NR_TYPES; type++)
		nr += brbe_record__to_entry(&(struct brbe_record){ .info = type << 8 | 3 },
					    &(struct brbe_kernel){}, &entry);
	assert_int_equal(nr, ARRAY_SIZE(table));
}

TEST(cycles_round_down_to_nine_bits)
{
	assert_int_equal(brbe_cycles__decode(0x0ff), 255);
	assert_int_equal(brbe_cycles__decode(0x100), 256);
	assert_int_equal(brbe_cycles__decode(0x3ff), 2044);
	assert_int_equal(brbe_cycles__encode(1 << 20), 0x3fff);
	for (u64 cycles = 0; cycles < 1 << 20; cycles++) {
		u64 back = brbe_cycles__decode(brbe_cycles__encode(cycles));

		assert_in_range(back, cycles - cycles / 256, cycles);
	}
}

TEST(perf_cycles_saturate_and_unknown_is_zero)
{
	static const u64 cases[][2] = {
		{ 0x8ff, 65408 }, { 0x900, 65535 }, { 0x3fff, 65535 }, { 0x4005, 0 }
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct brbe_entry entry;

		brbe_record__to_entry(&(struct brbe_record){ .info = cases[i][0] << 32 | 3 },
				      &(struct brbe_kernel){}, &entry);
		assert_int_equal(branch_flags__cycles(entry.flags), cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_type_and_level_goes_there_and_back),
		cmocka_unit_test(el2_is_the_kernel_under_vhe),
		cmocka_unit_test(a_half_record_has_one_end),
		cmocka_unit_test(invalid_records_and_reserved_types_give_no_entry),
		cmocka_unit_test(cycles_round_down_to_nine_bits),
		cmocka_unit_test(perf_cycles_saturate_and_unknown_is_zero),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
