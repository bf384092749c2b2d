// SPDX-License-Identifier: GPL-2.0
/* How many executions the records of a sample stand for, by its event and its period. */
#include <sys/mman.h>
#include <unistd.h>

#include "tests/unit/trace.h"
#include "util/count/sample-weights.h"
#include "util/perfdata/record-builder.h"
#include "util/perfdata/writer.h"
#include "util/session/input.h"

#define DEPTH 32
#define KERNEL_IP 0xffff800008010400

static struct {
	struct weighers weighers;
	/* For events that are made by hand. */
	struct recording rec;
	struct machine machine;
	/* For a recording of the trace, which costs can be learned from. */
	struct session_opts opts;
	struct session *session;
	struct input *input;
} t;

static int clean_up(void **state __maybe_unused)
{
	weighers__exit(&t.weighers);
	vec__exit(&t.rec.events.all);
	input__free(t.input);
	session__free(t.session);
	memset(&t, 0, sizeof(t));
	return 0;
}

static struct event *add_event(enum event_unit unit)
{
	vec__push(&t.rec.events.all, (struct event){ .unit = unit,
						     .traits = TRAIT_BRANCHES,
						     .nr_samples = 10,
						     .period_sum = 6400,
						     .nr_entries = 10ULL * DEPTH,
						     .max_depth = DEPTH });
	return vec__last(&t.rec.events.all);
}

/* The estimate that each record of a sample of the first event gets. */
static u64 weigh_evenly(u64 period, u64 ip)
{
	static const struct brbe_entry entries[DEPTH];
	struct sample sample = { .event = t.rec.events.all.items,
				 .ip = ip,
				 .period = period,
				 .nr_entries = DEPTH,
				 .entries = (const u8 *)entries };
	struct sample_weights weights;

	t.machine.rec = &t.rec;
	weighers__exit(&t.weighers);
	weighers__init(&t.weighers, &t.rec, &t.machine);
	weighers__weigh(&t.weighers, &sample, &weights);
	assert_false(weights.differ);
	return weights.each;
}

TEST(the_records_share_a_period_of_taken_branches)
{
	add_event(UNIT_TAKEN_BRANCHES);
	assert_int_equal(weigh_evenly(3200, 0x1000), 100 * ESTIMATE_ONE);
	assert_int_equal(weigh_evenly(8, 0x1000), ESTIMATE_ONE / 4);
}

TEST(a_missing_period_is_the_mean_and_a_huge_one_is_limited)
{
	add_event(UNIT_TAKEN_BRANCHES);
	assert_int_equal(weigh_evenly(0, 0x1000), 20 * ESTIMATE_ONE);
	assert_int_equal(weigh_evenly(U64_MAX, 0x1000), PERIOD_MAX / DEPTH * ESTIMATE_ONE);
}

TEST(an_exact_record_is_one_execution)
{
	add_event(UNIT_TAKEN_BRANCHES)->traits |= TRAIT_EXACT;
	assert_int_equal(weigh_evenly(3200, 0x1000), ESTIMATE_ONE);
}

TEST(the_emulators_variation_of_a_fixed_period_is_ignored)
{
	struct event *event = add_event(UNIT_TAKEN_BRANCHES);

	event->traits |= TRAIT_EMULATED;
	event->attr.sample_period = 320;
	assert_int_equal(weigh_evenly(352, 0x1000), 10 * ESTIMATE_ONE);
	event->attr.freq = 1;
	assert_int_equal(weigh_evenly(352, 0x1000), 11 * ESTIMATE_ONE);
}

TEST(a_buffer_is_as_deep_as_any_event_of_its_pmu_shows)
{
	add_event(UNIT_TAKEN_BRANCHES);
	add_event(UNIT_TAKEN_BRANCHES)->max_depth = 64;
	assert_int_equal(weigh_evenly(640, 0x1000), 10 * ESTIMATE_ONE);
	vec__last(&t.rec.events.all)->pmu = "another";
	assert_int_equal(weigh_evenly(640, 0x1000), 20 * ESTIMATE_ONE);
}

TEST(a_sample_at_a_level_that_the_buffer_does_not_record_weighs_the_least)
{
	struct event *event = add_event(UNIT_TAKEN_BRANCHES);

	event->branch_filter = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	assert_int_equal(weigh_evenly(DEPTH, KERNEL_IP), 1);
	assert_int_equal(weigh_evenly(DEPTH, 0x1000), ESTIMATE_ONE);
	/* The event does not count there either, so this sample has only skidded into the kernel.
	 */
	event->attr.exclude_kernel = 1;
	assert_int_equal(weigh_evenly(DEPTH, KERNEL_IP), ESTIMATE_ONE);
	event->branch_filter = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_KERNEL;
	assert_int_equal(weigh_evenly(DEPTH, 0x1000), 1);
}

static void write_sample(struct writer *writer, struct sample sample, u64 period)
{
	static struct record_builder builder;
	size_t size;

	record_builder__begin(&builder, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
	record_builder__u64(&builder, sample.ip);
	record_builder__u64(&builder, period);
	record_builder__u64(&builder, sample.nr_entries);
	record_builder__bytes(&builder, sample.entries, sample.nr_entries * BRANCH_ENTRY_SIZE);
	size = record_builder__end(&builder);
	writer__add(writer, builder.words, size);
}

/* The trace runs as many times as the period is long, so that each of its points is sampled once.
 */
static void write_samples(struct writer *writer, bool on_cycles, u64 period)
{
	for (size_t step = 0; step < trace.nr_steps; step++) {
		u64 cost = on_cycles ? MAX(block_at(step)->cycles, 1) : block_at(step)->nr_insns;

		for (u64 i = 0; i < cost; i++)
			write_sample(writer, sample_at(step, on_cycles ? 0 : i, DEPTH), period);
	}
}

static void record_trace(const char *arch, bool on_cycles, u64 period)
{
	struct writer_event event = {
		.attr = { .size = sizeof(event.attr),
			  .config =
				  on_cycles ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_HW_INSTRUCTIONS,
			  .sample_period = period,
			  .sample_type =
				  PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_BRANCH_STACK,
			  .branch_sample_type = PERF_SAMPLE_BRANCH_ANY },
		.name = on_cycles ? "cycles" : "instructions",
	};
	int fd = memfd_create("recording", 0);
	struct writer_opts opts = {
		{ &event, 1 }, arch, "cpu", .command = (char *const[]){ NULL }, .pipe = fd
	};
	char *path __autofree = xasprintf("/proc/self/fd/%d", fd);
	struct writer *writer __cleanup(writer__freep) = NULL;
	struct writer_totals totals;

	clean_up(NULL);
	assert_true(fd > 0);
	assert_no_error(writer__open(path, &opts, &writer));
	write_samples(writer, on_cycles, period);
	assert_no_error(writer__commit(writer, &totals));
	t.opts.jobs = 1;
	assert_no_error(session__new(&t.opts, &t.session));
	assert_no_error(input__open(t.session, path, &t.input));
	close(fd);
	weighers__init(&t.weighers, t.input->rec, t.input->machine);
}

/* Adds up every nth sample, as if that had n times its period. The result is for one run. */
static void estimate(u64 nth, double *ret)
{
	struct records records __cleanup(records__exit) = recording__records(t.input->rec);
	struct sample sample;

	memset(ret, 0, BLOCKS_MAX * sizeof(*ret));
	for (u64 nr = 0; recording__next_sample(t.input->rec, &records, &sample); nr++) {
		double one = (double)(sample.period * ESTIMATE_ONE);
		struct sample_weights weights;

		if (nr % nth)
			continue;
		sample.period *= nth;
		weighers__weigh(&t.weighers, &sample, &weights);
		for (size_t i = 0; i < sample.nr_entries; i++)
			ret[block_of(sample__entry(&sample, i))] +=
				(weights.differ ? weights.of_entry[i] : (double)weights.each) / one;
	}
}

TEST(equal_work_weighs_the_same_on_any_event_and_at_any_period)
{
	static const struct {
		const char *arch;
		bool on_cycles;
	} ways[] = {
		{ "aarch64", true }, { "aarch64", false }, { "x86_64", true }, { "x86_64", false }
	};

	trace_two_loops();
	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		double estimates[BLOCKS_MAX];

		record_trace(ways[i].arch, ways[i].on_cycles, 10007);
		for (u64 nth = 1; nth <= 7; nth += 6) {
			estimate(nth, estimates);
			expect_true_counts(estimates, 0.05);
		}
	}
}

static void trace_one_loop(u32 cycles)
{
	new_trace();
	trace.blocks[0] = trace.blocks[1] = (struct trace_block){ 4, cycles, 0 };
	add_loop(0, 1, 20);
}

static struct sample_weights weigh_stack(size_t depth, u64 period)
{
	struct sample sample = sample_at(0, 0, depth);
	struct sample_weights weights;

	sample.event = t.input->rec->events.all.items;
	sample.period = period;
	weighers__weigh(&t.weighers, &sample, &weights);
	return weights;
}

TEST(without_cycle_counts_each_branch_has_the_usual_cost)
{
	struct sample_weights weights;

	trace_one_loop(0);
	record_trace("aarch64", true, 10007);
	weights = weigh_stack(DEPTH, DEPTH * 1000ULL);
	assert_false(weights.differ);
	assert_near(weights.each, ESTIMATE_ONE * 1000 / event_unit__usual_cost(UNIT_CYCLES), 0);
}

/* 10 branches of 5 cycles fit in a period of 52, and BRBE's buffer was emptied before them. */
TEST(a_short_stack_that_has_its_whole_period_counts_each_record_once)
{
	struct sample_weights weights;

	trace_one_loop(5);
	record_trace("aarch64", true, 10007);
	weights = weigh_stack(10, 52);
	assert_false(weights.differ);
	assert_int_equal(weights.each, ESTIMATE_ONE);
	assert_true(weigh_stack(10, 10007).differ);
	record_trace("x86_64", true, 10007);
	assert_true(weigh_stack(10, 52).differ);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(the_records_share_a_period_of_taken_branches, clean_up),
		cmocka_unit_test_teardown(a_missing_period_is_the_mean_and_a_huge_one_is_limited,
					  clean_up),
		cmocka_unit_test_teardown(an_exact_record_is_one_execution, clean_up),
		cmocka_unit_test_teardown(the_emulators_variation_of_a_fixed_period_is_ignored,
					  clean_up),
		cmocka_unit_test_teardown(a_buffer_is_as_deep_as_any_event_of_its_pmu_shows,
					  clean_up),
		cmocka_unit_test_teardown(
			a_sample_at_a_level_that_the_buffer_does_not_record_weighs_the_least,
			clean_up),
		cmocka_unit_test_teardown(equal_work_weighs_the_same_on_any_event_and_at_any_period,
					  clean_up),
		cmocka_unit_test_teardown(without_cycle_counts_each_branch_has_the_usual_cost,
					  clean_up),
		cmocka_unit_test_teardown(
			a_short_stack_that_has_its_whole_period_counts_each_record_once, clean_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
