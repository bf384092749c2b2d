// SPDX-License-Identifier: GPL-2.0
/* Whose records a task gets when tasks take turns. Only the other task runs secret(). */
#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sampler.h"

#define NOBODY 65534

static void start_other(void)
{
	if (fork_helper())
		return;
	for (;;) {
		secret(1);
		do_yield();
	}
}

static long switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

struct tally {
	unsigned int samples, full;
	unsigned int across; /* those with branches from both sides of a switch */
};

/* Checks the calling task's samples for what is not its own. */
static void check_own(struct sampler *sampler, struct tally *tally)
{
	uint32_t self = getpid();

	for_each_sample(sample, sampler) {
		if (sample->pid != self)
			continue;
		tally->samples++;
		tally->full += sample->nr == depth();
		for (uint64_t i = 1; i < sample->nr; i++) {
			if (sample->entries[i].to == ADDRESS(do_yield) ||
			    sample->entries[i].to == ADDRESS(do_set_affinity)) {
				tally->across++;
				break;
			}
		}
		for_each_entry(entry, sample) {
			assert_false(is_kernel(entry->from | entry->to));
			assert_false(WITHIN(entry->from, secret) || WITHIN(entry->to, secret));
		}
	}
}

/* Only a few branches lie between two switches. */
static struct tally take_turns(struct sampler *sampler, long count, bool migrate)
{
	struct tally tally = { 0 };

	for (long end = switches() + count; switches() < end;) {
		sampler__enable(sampler);
		for (int i = 0; i < 500; i++) {
			do_spin(i % 3 + 1);
			if (!migrate)
				do_yield();
			else if (i % 4 == 0)
				do_set_affinity(&(uint64_t){ 1 << i / 4 % 2 });
		}
		sampler__disable(sampler);
		check_own(sampler, &tally);
	}
	pin(0);
	return tally;
}

static void expect_history(struct sampler *sampler)
{
	struct tally tally = take_turns(sampler, 100, false);

	assert_true(tally.samples >= 5);
	assert_in_range(tally.across, tally.samples / 2, tally.samples);
}

static void a_history_outlasts_switches(void **state)
{
	struct sampler sampler = sampler__open(branch_event(ANY | USER, 503), 0, -1);

	(void)state;
	start_other();
	expect_history(&sampler);
	sampler__close(&sampler);
}

static void a_history_moves_between_cpus(void **state)
{
	struct sampler sampler = sampler__open(branch_event(ANY | USER, 1009), 0, -1);

	(void)state;
	set_online(1, true);
	assert_true(take_turns(&sampler, 100, true).across > 0);
	sampler__close(&sampler);
}

/* Between tasks with the same inherited events, perf swaps contexts and leaves the events on. */
static void a_history_follows_its_task_when_contexts_swap(void **state)
{
	struct perf_event_attr attr = branch_event(ANY | USER, 503);
	struct sampler sampler;

	(void)state;
	attr.inherit = 1;
	sampler = sampler__open(attr, 0, 0);
	start_other();
	expect_history(&sampler);
	sampler__close(&sampler);
}

static void a_cpu_event_starts_afresh_at_a_switch(void **state)
{
	struct sampler sampler = sampler__open(branch_event(ANY | USER, 251), -1, 0);
	struct tally tally;

	(void)state;
	start_other();
	tally = take_turns(&sampler, 500, false);
	assert_true(tally.samples >= 5);
	assert_int_equal(tally.across, 0);
	sampler__close(&sampler);
}

/* Half of the time, root records the kernel and the other task on the same CPU. */
static void an_unprivileged_task_sees_only_itself(void **state)
{
	struct sampler root = sampler__open(branch_event(ANY | USER | KERNEL, 1000000007), -1, 0);
	struct sampler sampler;

	(void)state;
	start_other();
	assert_int_equal(seteuid(NOBODY), 0);
	assert_int_equal(open_event(branch_event(ANY | USER | KERNEL, 10007), 0, -1), -EACCES);
	sampler = sampler__open(branch_event(ANY | USER, 101), 0, -1);
	assert_true(take_turns(&sampler, 5000, false).samples > 200);
	sampler__enable(&root);
	assert_true(take_turns(&sampler, 5000, false).samples > 200);
	assert_int_equal(seteuid(0), 0);
	sampler__close(&sampler);
	sampler__close(&root);
}

/*
 * Under the fair scheduler, few yields lead to a switch. And under -icount, the cycles of a
 * second CPU would count as this one's.
 */
static int run_alone(void **state)
{
	(void)state;
	set_online(1, false);
	return sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
}

int run_task_tests(void)
{
	const struct CMUnitTest tests[] = {
		DRIVER_TEST(a_history_outlasts_switches),
		DRIVER_TEST(a_history_follows_its_task_when_contexts_swap),
		DRIVER_TEST(a_cpu_event_starts_afresh_at_a_switch),
		DRIVER_TEST(an_unprivileged_task_sees_only_itself),
		DRIVER_TEST(a_history_moves_between_cpus),
	};

	return cmocka_run_group_tests_name("tasks", tests, run_alone, NULL);
}

/* A turn on the CPU is one round of the ladder. Its steps must follow each other in every stack. */
static void no_stack_spans_an_invalidation(void **state)
{
	struct sampler sampler = sampler__start(ANY | USER, 1009);
	unsigned int steps = 0, cut_short = 0;

	(void)state;
	start_other();
	for (int round = 0; round < 5000; round++) {
		ladder(1);
		do_yield();
	}
	sampler__disable(&sampler);
	for_each_sample(sample, &sampler) {
		const struct perf_branch_entry *oldest = &sample->entries[sample->nr - 1];

		for_each_entry(entry, sample) {
			if (!WITHIN(entry->from, ladder) || entry->type != PERF_BR_UNCOND)
				continue;
			if (entry != oldest)
				assert_int_equal(entry->from, entry[1].to);
			else
				cut_short +=
					sample->nr < depth() / 2 && entry->from != ADDRESS(ladder);
			steps++;
		}
	}
	assert_true(steps > 1000 && cut_short > 5);
}

/* These need brbe-invalidate-every. */
int run_gap_tests(void)
{
	const struct CMUnitTest tests[] = { DRIVER_TEST(no_stack_spans_an_invalidation) };

	return cmocka_run_group_tests_name("gaps", tests, run_alone, NULL);
}

/* Opens and closes events of its own and of a CPU, moves about, and takes a CPU down and up. */
static pid_t start_disturber(void)
{
	pid_t pid = fork_helper();

	if (pid)
		return pid;
	for (int round = 0;; round++) {
		struct perf_event_attr attr = branch_event(ANY | USER | KERNEL, 5000011);
		int task, cpu;

		attr.disabled = 0;
		pin(round % 2);
		task = open_event(attr, 0, -1);
		cpu = open_event(attr, -1, round / 2 % 2);
		secret(2000);
		close_event(task);
		close_event(cpu);
		if (round % 16 == 0) {
			set_online(1, false);
			set_online(1, true);
		}
	}
}

static void nothing_leaks_while_two_cpus_race(void **state)
{
	pid_t disturber = start_disturber();
	struct sampler sampler = sampler__start(ANY | USER, 200003);
	struct tally tally = { 0 };
	cpu_set_t both;

	(void)state;
	start_other();
	CPU_ZERO(&both);
	CPU_SET(0, &both);
	CPU_SET(1, &both);
	assert_int_equal(sched_setaffinity(0, sizeof(both), &both), 0);
	for (long end = switches() + 3000, round = 0; switches() < end; round++) {
		ladder(50);
		if (round % 4)
			do_yield();
		else
			usleep(1);
		check_own(&sampler, &tally);
	}
	assert_true(tally.full > 10);
	assert_int_equal(waitpid(disturber, NULL, WNOHANG), 0);
	sampler__close(&sampler);
}

int run_race_tests(void)
{
	const struct CMUnitTest tests[] = { DRIVER_TEST(nothing_leaks_while_two_cpus_race) };

	return cmocka_run_group_tests_name("races", tests, NULL, NULL);
}
