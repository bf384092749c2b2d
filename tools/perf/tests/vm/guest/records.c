// SPDX-License-Identifier: GPL-2.0
/* What one task's samples hold, and how events share a CPU. These need -icount. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "sampler.h"

#define TYPE(name) (1U << PERF_BR_##name)
#define ALL_SIX (TYPE(UNCOND) | TYPE(IND) | TYPE(CALL) | TYPE(IND_CALL) | TYPE(RET) | TYPE(COND))

/* The number of samples that are a whole buffer of the ladder, each step in its place. */
static unsigned int count_ladders(struct sampler *sampler)
{
	unsigned int count = 0;

	for_each_sample(sample, sampler) {
		const struct perf_branch_entry *newest = &sample->entries[freeze_delay()];
		const struct perf_branch_entry *oldest = &sample->entries[sample->nr - 1];

		/* Before a late freeze, the interrupt may take a record that is not shown. */
		if (sample->nr < depth() - !!freeze_delay() || sample->nr > depth() ||
		    !WITHIN(newest->to, ladder) || !WITHIN(oldest->from, ladder) ||
		    oldest->from > newest->from)
			continue;
		count++;
		for (const struct perf_branch_entry *entry = newest; entry <= oldest; entry++) {
			if (entry->type != PERF_BR_UNCOND)
				continue;
			assert_int_equal(entry->to, entry->from + 8);
			if (entry != oldest)
				assert_int_equal(entry->from, entry[1].to);
		}
	}
	return count;
}

static void expect_ladders(uint64_t filter)
{
	struct sampler sampler = sampler__start(filter, KERNEL_PERIOD);

	ladder(30000);
	sampler__disable(&sampler);
	/* 60 samples or more. With 64 records, two in three span the start of a round. */
	assert_in_range(count_ladders(&sampler), 12, 120);
	sampler__close(&sampler);
}

static void stacks_are_full_and_in_order(void **state)
{
	(void)state;
	expect_ladders(ANY | USER);
}

/* On the cycle counter, or without freezing, the interrupt's own branches would fill them. */
static void an_overflow_freezes_the_records(void **state)
{
	(void)state;
	expect_ladders(ANY | USER | KERNEL);
}

/* The model takes a cycle for an instruction, and may round the time of each record down. */
static bool took(const struct perf_branch_entry *entry, unsigned int instructions)
{
	return abs((int)entry->cycles - (int)instructions) < (int)cycle_step() &&
	       entry->cycles % cycle_step() == 0;
}

static void entries_have_type_level_and_cycles(void **state)
{
	const struct {
		const char *from, *to;
		unsigned int type, instructions;
	} known[] = {
		{ at_b, at_br, PERF_BR_UNCOND, 1 },	{ at_br, at_bl, PERF_BR_IND, 1 },
		{ at_bl, at_blr, PERF_BR_CALL, 1 },	{ at_blr, at_ret, PERF_BR_IND_CALL, 1 },
		{ at_ret, at_blr + 4, PERF_BR_RET, 1 }, { at_cond, at_b, PERF_BR_COND, 2 },
	};
	struct sampler sampler = sampler__start(ANY | USER, 1009);
	unsigned int seen[COUNT(known)] = { 0 }, timed = 0;

	(void)state;
	six_types(10000);
	sampler__disable(&sampler);
	for_each_sample(sample, &sampler) {
		for_each_entry(entry, sample) {
			for (size_t i = 0; i < COUNT(known); i++) {
				if (entry->from != ADDRESS(known[i].from))
					continue;
				seen[i]++;
				assert_int_equal(entry->to, ADDRESS(known[i].to));
				assert_int_equal(entry->type, known[i].type);
				assert_int_equal(entry->priv, PERF_BR_PRIV_USER);
				assert_int_equal(entry->predicted + entry->mispred, 1);
				timed += took(entry, known[i].instructions);
			}
		}
	}
	for (size_t i = 0; i < COUNT(known); i++)
		assert_true(seen[i] > 50);
	assert_true(timed > 5 * seen[0]);
	sampler__close(&sampler);
}

static unsigned int types_seen(struct sampler *sampler)
{
	unsigned int types = 0;

	for_each_sample(sample, sampler)
		for_each_entry(entry, sample)
			types |= 1U << entry->type;
	sampler__close(sampler);
	return types;
}

static const struct {
	uint64_t filter;
	unsigned int types;
} filters[] = {
	{ PERF_SAMPLE_BRANCH_ANY, ALL_SIX },
	{ PERF_SAMPLE_BRANCH_ANY_CALL, TYPE(CALL) | TYPE(IND_CALL) },
	{ PERF_SAMPLE_BRANCH_ANY_RETURN, TYPE(RET) },
	{ PERF_SAMPLE_BRANCH_CALL, TYPE(CALL) },
	{ PERF_SAMPLE_BRANCH_IND_CALL, TYPE(IND_CALL) },
	{ PERF_SAMPLE_BRANCH_IND_JUMP, TYPE(IND) },
	{ PERF_SAMPLE_BRANCH_COND, TYPE(COND) },
};

static void each_filter_selects_its_types(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT(filters); i++) {
		struct sampler sampler = sampler__start(filters[i].filter | USER, 5003);

		six_types(3000);
		sampler__disable(&sampler);
		assert_int_equal(types_seen(&sampler), filters[i].types);
	}
}

static void two_events_keep_their_own_filters(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT(filters); i++) {
		size_t other = (i + 3) % COUNT(filters);
		struct sampler first = sampler__start(filters[i].filter | USER, 5003);
		struct sampler second = sampler__start(filters[other].filter | USER, 7001);

		six_types(3000);
		sampler__disable(&first);
		sampler__disable(&second);
		assert_int_equal(types_seen(&first), filters[i].types);
		assert_int_equal(types_seen(&second), filters[other].types);
	}
}

static void two_events_keep_their_own_levels(void **state)
{
	struct sampler user = sampler__start(ANY | USER, 1009);
	struct sampler kernel = sampler__start(ANY | KERNEL, KERNEL_PERIOD);
	unsigned int in_user = 0, in_kernel = 0;

	(void)state;
	for (int i = 0; i < 300; i++) {
		do_svc(0);
		do_spin(i % 50 + 1);
	}
	sampler__disable(&user);
	sampler__disable(&kernel);
	for_each_sample(sample, &user) {
		for_each_entry(entry, sample) {
			assert_true(entry->from && entry->to &&
				    !is_kernel(entry->from | entry->to));
			in_user++;
		}
	}
	for_each_sample(sample, &kernel) {
		for_each_entry(entry, sample) {
			assert_true(is_kernel(entry->from) || !entry->from);
			assert_true(is_kernel(entry->to) || !entry->to);
			in_kernel++;
		}
	}
	assert_true(in_user > 20 && in_kernel > 20);
	sampler__close(&user);
	sampler__close(&kernel);
}

/* A round is six instructions and five records, of which the event for calls keeps one. */
static void dropped_records_leave_their_cycles(void **state)
{
	struct sampler calls = sampler__start(PERF_SAMPLE_BRANCH_CALL | USER, 1009);
	unsigned int entries = 0, timed = 0;

	(void)state;
	sampler__start(ANY | USER, 1000000007);
	five_branches(10000);
	sampler__disable(&calls);
	for_each_sample(sample, &calls) {
		if (sample->nr > 1 && WITHIN(sample->entries[1].from, five_branches)) {
			entries++;
			timed += took(sample->entries, 6);
		}
	}
	assert_true(entries > 10);
	assert_in_range(timed, entries * 9 / 10, entries);
}

static void a_new_event_sees_no_earlier_records(void **state)
{
	struct sampler cpu = sampler__open(branch_event(ANY | USER, 1000000000), -1, 0);
	struct sampler task = sampler__open(branch_event(ANY | USER, 40), 0, -1);
	unsigned int samples = 0;

	(void)state;
	sampler__enable(&cpu);
	secret(10);
	sampler__enable(&task);
	ladder(1);
	sampler__disable(&task);
	for_each_sample(sample, &task) {
		samples++;
		for_each_entry(entry, sample)
			assert_false(WITHIN(entry->from, secret));
	}
	assert_true(samples > 0);
	sampler__close(&cpu);
	sampler__close(&task);
}

/* sampler__next() checks the size of each sample, and its hw_idx. */
static void an_empty_stack_has_its_index(void **state)
{
	struct sampler sampler = sampler__start(PERF_SAMPLE_BRANCH_IND_CALL | USER, 5003);
	unsigned int empty = 0;

	(void)state;
	ladder(1000);
	sampler__disable(&sampler);
	for_each_sample(sample, &sampler)
		empty += !sample->nr;
	assert_true(empty > 10);
	sampler__close(&sampler);
}

static void unsupported_requests_are_refused(void **state)
{
	/* 1 << 19 is PERF_SAMPLE_BRANCH_COUNTERS. */
	static const uint64_t refused[] = {
		ANY | PERF_SAMPLE_BRANCH_ABORT_TX,   ANY | PERF_SAMPLE_BRANCH_IN_TX,
		ANY | PERF_SAMPLE_BRANCH_NO_TX,	     ANY | 1 << 19,
		ANY | PERF_SAMPLE_BRANCH_CALL_STACK, PERF_SAMPLE_BRANCH_TYPE_SAVE,
	};
	struct perf_event_attr guest_only = branch_event(ANY | USER, 10007);

	(void)state;
	for (size_t i = 0; i < COUNT(refused); i++)
		assert_int_equal(open_event(branch_event(refused[i] | USER, 10007), 0, -1),
				 -EOPNOTSUPP);
	guest_only.exclude_host = 1;
	assert_int_equal(open_event(guest_only, 0, -1), -EOPNOTSUPP);
	assert_int_equal(open_event(branch_event(ANY, 10007), 0, -1), -EOPNOTSUPP);
}

/* There are six counters, so that adding an event fails at each rotation. */
static struct sampler too_many[9];

static void run_with_too_many_events(void)
{
	for (size_t i = 0; i < COUNT(too_many); i++)
		too_many[i] = sampler__start(ANY | USER, 200003 + 10007 * i);
	ladder(300000);
}

static void events_take_turns_on_the_counters(void **state)
{
	(void)state;
	run_with_too_many_events();
	for (size_t i = 0; i < COUNT(too_many); i++)
		assert_true(count_ladders(&too_many[i]) > 0);
}

static bool recording_is_enabled(void)
{
	int fd = open("/sys/module/brbe_guest/parameters/brbcr", O_RDONLY);
	char text[32] = "";

	assert_true(fd >= 0 && read(fd, text, sizeof(text) - 1) > 0);
	close(fd);
	return strtoull(text, NULL, 16) & 3;
}

static void recording_ends_with_the_last_event(void **state)
{
	run_with_too_many_events();
	assert_true(recording_is_enabled());
	clean_up(state);
	assert_false(recording_is_enabled());
}

static void a_cpu_samples_after_hotplug(void **state)
{
	(void)state;
	for (int i = 0; i < 2; i++) {
		pin(1);
		expect_ladders(ANY | USER);
		pin(0);
		set_online(1, false);
		set_online(1, true);
	}
}

int run_record_tests(void)
{
	const struct CMUnitTest tests[] = {
		DRIVER_TEST(stacks_are_full_and_in_order),
		DRIVER_TEST(an_overflow_freezes_the_records),
		DRIVER_TEST(entries_have_type_level_and_cycles),
		DRIVER_TEST(each_filter_selects_its_types),
		DRIVER_TEST(two_events_keep_their_own_filters),
		DRIVER_TEST(two_events_keep_their_own_levels),
		DRIVER_TEST(dropped_records_leave_their_cycles),
		DRIVER_TEST(a_new_event_sees_no_earlier_records),
		DRIVER_TEST(an_empty_stack_has_its_index),
		DRIVER_TEST(unsupported_requests_are_refused),
		DRIVER_TEST(events_take_turns_on_the_counters),
		DRIVER_TEST(a_cpu_samples_after_hotplug),
	};

	return cmocka_run_group_tests_name("records", tests, NULL, NULL);
}

/* These need the module brbe_guest, which is not built for Debian's kernel. */
int run_register_tests(void)
{
	const struct CMUnitTest tests[] = { DRIVER_TEST(recording_ends_with_the_last_event) };

	return cmocka_run_group_tests_name("registers", tests, NULL, NULL);
}
