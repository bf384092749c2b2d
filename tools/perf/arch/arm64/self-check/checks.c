// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/self-check/checks.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "util/base/str.h"
#include "util/perfdata/branch-filter.h"
#include "util/perfdata/perf-format.h"
#include "util/perfdata/sample.h"

#define SAMPLES_MIN 20
#define DEPTH_MIN 8
/* These limits are in percent. Those that depend on a CPU's design have a wide margin. */
#define IN_LOOP_MIN 90
#define FULL_MIN 50
#define FROZEN_MIN 75
#define TIMED_MIN 75
#define SLOW_SHARE_MIN 50
#define CYCLES_ERROR_MAX 25
#define RANDOM_MISSED_MIN 25
#define STEADY_MISSED_MAX 10

#define for_each_entry(entry, run)            \
	vec__for_each(stack_, &(run)->stacks) \
		sampled_stack__for_each(entry, stack_)

static struct check_result __printf(2, 3) result(bool passed, const char *fmt, ...)
{
	struct check_result res = { .outcome = passed ? OUTCOME_PASSED : OUTCOME_FAILED };
	char *text __autofree = FORMATTED(fmt);

	snprintf(res.text, sizeof(res.text), "%s", text);
	return res;
}

static bool in_loop(const struct test_loop *loop, u64 addr)
{
	return addr >= loop->start && addr < loop->end;
}

/* Half records do not count: the vendors' kernels give one for each exception in user code. */
static bool starts_in_loop(const struct test_loop *loop, const struct brbe_entry *entry)
{
	return in_loop(loop, entry->from) && entry->to && !brbe_addr__is_kernel(entry->to);
}

/* Returns NULL if the loop has no such branch. */
static const struct loop_branch *branch_of(const struct test_loop *loop,
					   const struct brbe_entry *entry)
{
	test_loop__for_each(branch, loop)
		if (entry->from == loop->start + branch->from &&
		    entry->to == loop->start + branch->to)
			return branch;
	return NULL;
}

/* Returns a bit for each of the loop's branches that the run has a record of. */
static u64 branches_seen(const struct test_loop *loop, const struct sampling_run *run)
{
	u64 seen = 0;

	for_each_entry(entry, run) {
		const struct loop_branch *branch = branch_of(loop, entry);

		seen |= branch ? BIT(branch - loop->branches) : 0;
	}
	return seen;
}

static const char *type_name(enum branch_type type)
{
	return branch_type__name(type, true) ?: "no type";
}

static struct check_result check_samples(const struct sampling *sampling __maybe_unused,
					 const struct sampling_run *run)
{
	return result(true, "%zu, of an iteration that takes %.0f cycles", run->stacks.nr,
		      run->iteration_cycles);
}

static struct check_result check_depth(const struct sampling *sampling,
				       const struct sampling_run *run)
{
	u64 most = 0, full = 0, size;

	vec__for_each(stack, &run->stacks)
		most = MAX(most, stack->nr);
	vec__for_each(stack, &run->stacks)
		full += stack->nr == most;
	/* After a late freeze, the interrupt has a record that a user event does not get. */
	size = most + (most & 1);
	if (sampling->depth && size != sampling->depth)
		return result(false, "up to %llu records, but the PMU claims %u", most,
			      sampling->depth);
	if (size < DEPTH_MIN || size > BRBE_RECORDS_MAX || (size & (size - 1)))
		return result(false, "up to %llu records, and BRBE has 8, 16, 32 or 64", most);
	return result(percent(full, run->stacks.nr) >= FULL_MIN,
		      "%llu records, in %.0f%% of the samples", most,
		      percent(full, run->stacks.nr));
}

static struct check_result check_addresses(const struct sampling *sampling,
					   const struct sampling_run *run)
{
	const struct test_loop *loop = sampling->loop;
	const int nr_seen = __builtin_popcountll(branches_seen(loop, run));
	u64 all = 0, known = 0;

	for_each_entry(entry, run) {
		const struct loop_branch *branch = branch_of(loop, entry);
		const bool unknown = !branch && starts_in_loop(loop, entry);

		if (unknown && in_loop(loop, entry->to))
			return result(false, "the code has no branch from +0x%llx to +0x%llx",
				      entry->from - loop->start, entry->to - loop->start);
		if (unknown)
			return result(false, "a record from +0x%llx leads out of the code",
				      entry->from - loop->start);
		all++;
		known += !!branch;
	}
	return result(percent(known, all) >= IN_LOOP_MIN && nr_seen == (int)loop->nr_branches,
		      "%llu of %llu records are the loop's, with %d of %zu branches", known, all,
		      nr_seen, loop->nr_branches);
}

static u32 next_source(const struct test_loop *loop, const struct loop_branch *after)
{
	test_loop__for_each(branch, loop)
		if (branch->from >= after->to)
			return branch->from;
	return UINT32_MAX;
}

static struct check_result check_order(const struct sampling *sampling,
				       const struct sampling_run *run)
{
	const struct loop_branch *bad_newer = NULL, *bad_older = NULL;
	u64 pairs = 0, bad = 0;

	vec__for_each(stack, &run->stacks) {
		const struct loop_branch *newer = NULL;

		sampled_stack__for_each(entry, stack) {
			const struct loop_branch *older = branch_of(sampling->loop, entry);

			pairs += newer && older;
			if (newer && older && newer->from != next_source(sampling->loop, older)) {
				bad++;
				bad_newer = newer;
				bad_older = older;
			}
			newer = older;
		}
	}
	if (bad_newer && bad_older)
		return result(false, "%llu of %llu pairs are wrong, such as +0x%x after +0x%x", bad,
			      pairs, bad_newer->from, bad_older->from);
	return result(pairs, "%llu pairs of records follow each other as the code does", pairs);
}

static struct check_result check_types(const struct sampling *sampling,
				       const struct sampling_run *run)
{
	u64 nr = 0;

	for_each_entry(entry, run) {
		const struct loop_branch *branch = branch_of(sampling->loop, entry);
		enum branch_type type = branch_flags__type(entry->flags);

		if (branch && type != branch->type)
			return result(false, "the %s at +0x%x is recorded with %s",
				      type_name(branch->type), branch->from, type_name(type));
		nr += !!branch;
	}
	return result(nr, "%llu records have their instruction's type", nr);
}

static bool has_right_level(const struct brbe_entry *entry)
{
	return !entry->to ||
	       branch_flags__priv(entry->flags) ==
		       (brbe_addr__is_kernel(entry->to) ? BRANCH_PRIV_KERNEL : BRANCH_PRIV_USER);
}

static struct check_result wrong_level(const struct brbe_entry *entry)
{
	return result(false, "a record into %s code has the level %s",
		      brbe_addr__is_kernel(entry->to) ? "kernel" : "user",
		      branch_priv__name(branch_flags__priv(entry->flags)) ?: "unknown");
}

static struct check_result check_levels(const struct sampling *sampling,
					const struct sampling_run *run)
{
	u64 nr = 0;

	for (; run < &sampling->runs[RUN_FREEZE]; run++) {
		for_each_entry(entry, run) {
			if (brbe_addr__is_kernel(entry->from | entry->to))
				return result(false, "a user event was given a kernel address");
			if (!has_right_level(entry))
				return wrong_level(entry);
			nr++;
		}
	}
	return result(nr, "%llu records of user events show nothing of the kernel", nr);
}

static bool filter_takes(u64 filter, enum branch_type type)
{
	static const u64 filters[BRANCH_NR_TYPES] = {
		[BRANCH_COND] = PERF_SAMPLE_BRANCH_COND,
		[BRANCH_IND] = PERF_SAMPLE_BRANCH_IND_JUMP,
		[BRANCH_CALL] = PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_CALL,
		[BRANCH_IND_CALL] = PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_IND_CALL,
		[BRANCH_RET] = PERF_SAMPLE_BRANCH_ANY_RETURN,
	};

	return filter & filters[type];
}

static struct check_result check_filter(const struct test_loop *loop,
					const struct sampling_run *run)
{
	char *name __autofree = branch_filter__text(run->filter);
	const u64 seen = branches_seen(loop, run);

	if (run->error)
		return result(false, "%s: %s", name, strerror(run->error));
	for (size_t i = 0; i < loop->nr_branches; i++) {
		const struct loop_branch *branch = &loop->branches[i];
		bool wanted = filter_takes(run->filter, branch->type);

		if (wanted != !!(seen & BIT(i)))
			return result(false, "%s %s the %s at +0x%x", name,
				      wanted ? "misses" : "lets through", type_name(branch->type),
				      branch->from);
	}
	return (struct check_result){};
}

static struct check_result check_filters(const struct sampling *sampling,
					 const struct sampling_run *run __maybe_unused)
{
	for (size_t i = RUN_FIRST_FILTER; i < RUN_FREEZE; i++) {
		struct check_result res = check_filter(sampling->loop, &sampling->runs[i]);

		if (res.outcome != OUTCOME_PASSED)
			return res;
	}
	return result(true, "each of %d keeps its types, and no other",
		      RUN_FREEZE - RUN_FIRST_FILTER);
}

/* A wide CPU retires several branches in a cycle, so only the slow one must have a count. */
static struct check_result check_cycles(const struct sampling *sampling,
					const struct sampling_run *run)
{
	u64 all = 0, slow = 0, nr_slow = 0, timed = 0;
	double per_iteration, error;

	for_each_entry(entry, run) {
		const struct loop_branch *branch = branch_of(sampling->loop, entry);
		u64 cycles = branch ? branch_flags__cycles(entry->flags) : 0;

		all += cycles;
		if (branch && branch->role == LOOP_BRANCH_SLOW) {
			nr_slow++;
			timed += !!cycles;
			slow += cycles;
		}
	}
	if (percent(timed, nr_slow) < TIMED_MIN)
		return result(false, "only %llu of %llu records of the slow branch have a count",
			      timed, nr_slow);
	per_iteration = (double)all / (double)timed;
	error = 100 * fabs(per_iteration / run->iteration_cycles - 1);
	return result(percent(slow, all) >= SLOW_SHARE_MIN && error <= CYCLES_ERROR_MAX,
		      "%.0f an iteration, and %.0f by the counter; %.0f%% on the slow branch",
		      per_iteration, run->iteration_cycles, percent(slow, all));
}

static struct check_result check_misses(const struct sampling *sampling,
					const struct sampling_run *run)
{
	u64 taken[2] = {}, missed[2] = {}; /* of the steady branches, and of the random one */
	double random, steady;

	for_each_entry(entry, run) {
		const struct loop_branch *branch = branch_of(sampling->loop, entry);
		bool miss = entry->flags & BRANCH_FLAG_MISPRED;

		if (!branch)
			continue;
		if (miss == !!(entry->flags & BRANCH_FLAG_PREDICTED))
			return result(false, "the branch at +0x%x is %s", branch->from,
				      miss ? "both predicted and mispredicted" :
					     "neither predicted nor mispredicted");
		taken[branch->role == LOOP_BRANCH_RANDOM]++;
		missed[branch->role == LOOP_BRANCH_RANDOM] += miss;
	}
	random = percent(missed[1], taken[1]);
	steady = percent(missed[0], taken[0]);
	return result(random >= RANDOM_MISSED_MIN && steady <= STEADY_MISSED_MAX,
		      "%.0f%% of a random branch, and %.1f%% of the steady ones", random, steady);
}

/* If an overflow did not freeze the buffer, its interrupt's branches would fill it. */
static struct check_result check_freeze(const struct sampling *sampling,
					const struct sampling_run *run)
{
	u64 on_time = 0, late = 0;

	vec__for_each(stack, &run->stacks) {
		for (size_t i = 0; i < stack->nr && i <= BRBE_LATE_FREEZE_MAX; i++) {
			if (branch_of(sampling->loop, &stack->entries[i])) {
				on_time += !i;
				late += !!i;
				break;
			}
		}
	}
	return result(percent(on_time + late, run->stacks.nr) >= FROZEN_MIN,
		      "%llu of %zu samples end before the PMU's interrupt, and %llu just after",
		      on_time, run->stacks.nr, late);
}

/* An interrupt can come at the same address as the system call, so other types are no fault. */
static struct check_result check_syscalls(const struct sampling *sampling,
					  const struct sampling_run *run)
{
	u64 after = sampling->loop->after_svc, calls = 0, returns = 0;
	bool vendor = false;

	for_each_entry(entry, run) {
		const enum branch_type type = branch_flags__type(entry->flags);

		if (!has_right_level(entry))
			return wrong_level(entry);
		if (entry->from == after && brbe_addr__is_kernel(entry->to)) {
			vendor |= brbe_entry__shows_vendor(entry);
			calls += type == BRANCH_SYSCALL || brbe_entry__shows_vendor(entry);
		}
		if (entry->to == after && brbe_addr__is_kernel(entry->from))
			returns += type == BRANCH_ERET;
	}
	return result(calls && returns, "%llu into the kernel, and %llu back%s", calls, returns,
		      vendor ? "; with the vendors' types" : "");
}

static const struct {
	const char *name;
	enum run_id run; /* the run whose samples it needs */
	struct check_result (*judge)(const struct sampling *sampling,
				     const struct sampling_run *run);
} checks[NR_CHECKS] = {
	{ "samples", RUN_USER, check_samples },	      { "depth", RUN_USER, check_depth },
	{ "addresses", RUN_USER, check_addresses },   { "order", RUN_USER, check_order },
	{ "types", RUN_USER, check_types },	      { "levels", RUN_USER, check_levels },
	{ "filters", RUN_USER, check_filters },	      { "cycles", RUN_USER, check_cycles },
	{ "misses", RUN_USER, check_misses },	      { "freeze", RUN_FREEZE, check_freeze },
	{ "syscalls", RUN_SYSCALLS, check_syscalls },
};

static struct check_result why_unusable(const struct sampling_run *run)
{
	if (run->error)
		return result(false, "cannot sample: %s", strerror(run->error));
	return result(run->stacks.nr >= SAMPLES_MIN,
		      "only %zu samples; look for throttling and lost PMU interrupts in dmesg",
		      run->stacks.nr);
}

struct check_result checks__judge(const struct sampling *sampling, size_t index)
{
	const struct sampling_run *run = &sampling->runs[checks[index].run];
	const bool no_samples = why_unusable(&sampling->runs[RUN_USER]).outcome != OUTCOME_PASSED;
	const bool denied = run->error == EACCES || run->error == EPERM;
	const bool may_skip = checks[index].judge != check_samples;
	struct check_result res = why_unusable(run);

	if (res.outcome == OUTCOME_PASSED)
		res = checks[index].judge(sampling, run);
	else if (may_skip && no_samples)
		res = (struct check_result){ .outcome = OUTCOME_SKIPPED,
					     .text = "for want of samples" };
	else if (may_skip && denied)
		res = (struct check_result){
			.outcome = OUTCOME_SKIPPED,
			.text = "this user may not record the kernel; run it as root"
		};
	res.check = checks[index].name;
	return res;
}
