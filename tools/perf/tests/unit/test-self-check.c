// SPDX-License-Identifier: GPL-2.0
/* Made-up samples of a sound machine, and of machines with one fault each. */
#include <errno.h>

#include "arch/arm64/self-check/checks.h"
#include "tests/unit/unit.h"
#include "util/base/str.h"

#define START 0xaaaa12340000ULL
#define VECTOR 0xffff800080010c00ULL
#define DEPTH 64
#define SAMPLES 40
#define SLOW_CYCLES 1200

#define CYCLES_MASK ((u64)BRANCH_CYCLES_MAX << BRANCH_CYCLES_SHIFT)
#define PRIV_MASK (7ULL << BRANCH_PRIV_SHIFT)
#define MISS_MASK (BRANCH_FLAG_MISPRED | BRANCH_FLAG_PREDICTED)

static const struct loop_branch branches[] = {
	{ 0x00, 0x0c, BRANCH_RET, LOOP_BRANCH_STEADY },
	{ 0x04, 0x10, BRANCH_RET, LOOP_BRANCH_STEADY },
	{ 0x08, 0x00, BRANCH_CALL, LOOP_BRANCH_STEADY },
	{ 0x0c, 0x04, BRANCH_IND_CALL, LOOP_BRANCH_STEADY },
	{ 0x80, 0x88, BRANCH_COND, LOOP_BRANCH_SLOW },
	{ 0x90, 0x98, BRANCH_IND, LOOP_BRANCH_RANDOM },
	{ 0x90, 0x9c, BRANCH_IND, LOOP_BRANCH_RANDOM },
	{ 0x98, 0x9c, BRANCH_UNCOND, LOOP_BRANCH_STEADY },
	{ 0xa0, 0x08, BRANCH_COND, LOOP_BRANCH_STEADY },
};
static const struct test_loop loop = { .start = START,
				       .end = START + 0xa4,
				       .branches = branches,
				       .nr_branches = ARRAY_SIZE(branches),
				       .after_svc = START + 0xc0 };

/* By run, in the order of sampling.c: a bit for each type that the hardware lets in. */
static const u32 kept[RUN_SYSCALLS] = {
	~0U,
	BIT(BRANCH_CALL) | BIT(BRANCH_IND_CALL),
	BIT(BRANCH_RET),
	BIT(BRANCH_CALL),
	BIT(BRANCH_IND_CALL),
	BIT(BRANCH_IND),
	BIT(BRANCH_COND),
	~0U,
};

static struct brbe_entry entry_of(u64 from, u64 to, enum branch_type type, u64 more)
{
	u64 priv = !to ? 0 : brbe_addr__is_kernel(to) ? BRANCH_PRIV_KERNEL : BRANCH_PRIV_USER;

	return (struct brbe_entry){ from, to,
				    branch_type__flags(type) | priv << BRANCH_PRIV_SHIFT | more };
}

static struct sampled_stack run_branches(u32 types)
{
	struct sampled_stack stack = { .nr = DEPTH };
	size_t at = random_below(ARRAY_SIZE(branches));

	for (size_t left = DEPTH; left;) {
		static const u8 next[] = { 3, 4, 0, 1, 5, 7, 8, 8, 2 };
		const struct loop_branch *branch = &branches[at];
		u64 cycles = branch->role == LOOP_BRANCH_SLOW ? SLOW_CYCLES : random_below(3);
		bool missed = branch->role == LOOP_BRANCH_RANDOM && random_below(2);

		if (types & BIT(branch->type))
			stack.entries[--left] = entry_of(
				START + branch->from, START + branch->to, branch->type,
				cycles << BRANCH_CYCLES_SHIFT |
					(missed ? BRANCH_FLAG_MISPRED : BRANCH_FLAG_PREDICTED));
		at = next[at] + (branch->role == LOOP_BRANCH_SLOW ? random_below(2) : 0);
	}
	return stack;
}

static struct sampled_stack run_syscall(enum branch_type type)
{
	return (struct sampled_stack){ 2,
				       { entry_of(loop.after_svc, VECTOR, type, 0),
					 entry_of(VECTOR + 0x1000, loop.after_svc, BRANCH_ERET,
						  0) } };
}

static struct sampling sound_machine(void)
{
	struct sampling sampling;

	sampling__init(&sampling, &loop, DEPTH);
	for (size_t i = 0; i < NR_RUNS; i++) {
		sampling.runs[i].iteration_cycles = SLOW_CYCLES + 10;
		for (int n = 0; n < SAMPLES; n++)
			vec__push(&sampling.runs[i].stacks, i == RUN_SYSCALLS ?
								    run_syscall(BRANCH_SYSCALL) :
								    run_branches(kept[i]));
	}
	return sampling;
}

/* Frees the samples. A skipped check has a "?" after its name. */
static void expect(struct sampling *sampling, const char *not_passed, const char *words)
{
	char *names __autofree = NULL, *texts __autofree = NULL;

	for (size_t i = 0; i < NR_CHECKS; i++) {
		struct check_result res = checks__judge(sampling, i);

		str__append(&texts, "\n", res.text);
		if (res.outcome != OUTCOME_PASSED)
			str__append(&names, " ", res.check);
		if (res.outcome == OUTCOME_SKIPPED)
			str__append(&names, "", "?");
	}
	sampling__exit(sampling);
	assert_string_equal(names ?: "", not_passed);
	if (!strstr(texts, words) || strstr(texts, "aaaa") || strstr(texts, "ffff"))
		fail_msg("expected \"%s\", and no address, in:\n%s", words, texts);
}

/* A sound machine, but for the statement, which runs on each sample s of the run. */
#define EXPECT_SAMPLES(id, statement, not_passed, words)     \
	do {                                                 \
		struct sampling made_up = sound_machine();   \
		vec__for_each(s, &made_up.runs[id].stacks) { \
			statement;                           \
		}                                            \
		expect(&made_up, not_passed, words);         \
	} while (0)
/* Likewise, on each entry e. */
#define EXPECT_ENTRIES(id, statement, not_passed, words)                                    \
	EXPECT_SAMPLES(id,                                                                  \
		       for (struct brbe_entry *e = s->entries; e < s->entries + s->nr; e++) \
			       statement,                                                   \
		       not_passed, words)

static void reverse(struct sampled_stack *stack)
{
	const struct sampled_stack before = *stack;

	for (size_t i = 0; i < DEPTH; i++)
		stack->entries[i] = before.entries[DEPTH - 1 - i];
}

static void add_half_records(struct sampled_stack *stack)
{
	stack->entries[9] = entry_of(0, START + 0x20, BRANCH_ERET, 0);
	stack->entries[10] = entry_of(START + 0x20, 0, BRANCH_IRQ, 0);
}

TEST(sound_machines_pass)
{
	struct sampling sampling = sound_machine();

	expect(&sampling, "", "64 records, in 100% of the samples");
	EXPECT_SAMPLES(RUN_SYSCALLS, *s = run_syscall(BRANCH_CALL), "", "vendors' types");
	EXPECT_SAMPLES(RUN_USER, add_half_records(s), "", "2480 of 2560 records");
	/* As after a context switch. */
	EXPECT_SAMPLES(RUN_USER, s->nr = random_below(8) ? DEPTH : 5, "", "64 records");
}

static void run_into_interrupt(struct brbe_entry *entries, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		entries[i] = entry_of(VECTOR, VECTOR + 64, BRANCH_CALL, 0);
}

TEST(faults_of_the_buffer_fail)
{
	EXPECT_SAMPLES(RUN_USER, s->nr = 32, "depth", "the PMU claims 64");
	EXPECT_SAMPLES(RUN_USER, s->nr = 1000, "depth", "up to 1000");
	EXPECT_SAMPLES(RUN_USER, s->nr = random_below(8) ? 9 : DEPTH, "depth", "64 records");
	EXPECT_SAMPLES(RUN_USER, reverse(s), "order", "pairs are wrong");
	/* The second bank reads as the first. */
	EXPECT_SAMPLES(RUN_USER, memcpy(s->entries + 32, s->entries, 32 * sizeof(*s->entries)),
		       "order", "pairs are wrong");
	EXPECT_SAMPLES(RUN_USER, s->nr = 0, "depth addresses order types cycles misses", "0 of 0");
	EXPECT_SAMPLES(RUN_FREEZE, run_into_interrupt(s->entries, 9), "freeze", "0 of 40");
}

TEST(a_late_freeze_passes)
{
	struct sampling sampling = sound_machine();

	vec__for_each(stack, &sampling.runs[RUN_FREEZE].stacks)
		run_into_interrupt(stack->entries, 8);
	vec__for_each(stack, &sampling.runs[RUN_USER].stacks)
		stack->nr = DEPTH - 1;
	expect(&sampling, "", "63 records");
}

TEST(faults_of_the_fields_fail)
{
	EXPECT_SAMPLES(RUN_USER, s->entries[40].to += 0x10000, "addresses", "leads out");
	EXPECT_ENTRIES(RUN_USER, e->from += e->from == START + 0x98 ? 4 : 0, "addresses",
		       "no branch from +0x9c to +0x9c");
	EXPECT_ENTRIES(RUN_USER, e->from &= UINT32_MAX, "addresses order types cycles misses",
		       "0 of 2560");
	EXPECT_ENTRIES(RUN_USER, e->flags &= ~(15ULL << BRANCH_TYPE_SHIFT), "types", "no type");
	EXPECT_ENTRIES(RUN_USER, e->flags &= ~PRIV_MASK, "levels", "has the level unknown");
	EXPECT_SAMPLES(RUN_FIRST_FILTER + 1, s->entries[3].from = VECTOR, "levels",
		       "kernel address");
}

TEST(faults_of_cycles_and_predictions_fail)
{
	const u64 undecoded = (u64)brbe_cycles__encode(SLOW_CYCLES) << BRANCH_CYCLES_SHIFT;

	EXPECT_ENTRIES(RUN_USER, e->flags &= ~CYCLES_MASK, "cycles", "only 0 of");
	EXPECT_ENTRIES(RUN_USER,
		       e->flags = e->from == START + 0x80 ? (e->flags & ~CYCLES_MASK) | undecoded :
							    e->flags,
		       "cycles", "1210 by the counter");
	/* The right sum, in the wrong records. */
	EXPECT_ENTRIES(RUN_USER, e->flags = (e->flags & ~CYCLES_MASK) | 160 << BRANCH_CYCLES_SHIFT,
		       "cycles", "13% on the slow branch");
	EXPECT_ENTRIES(RUN_USER, e->flags &= ~MISS_MASK, "misses", "neither");
	EXPECT_ENTRIES(RUN_USER, e->flags |= MISS_MASK, "misses", "both");
	EXPECT_ENTRIES(RUN_USER, e->flags ^= MISS_MASK, "misses", "100.0% of the steady");
	EXPECT_ENTRIES(RUN_USER, e->flags = (e->flags & ~MISS_MASK) | BRANCH_FLAG_PREDICTED,
		       "misses", "0% of a random");
}

TEST(faults_of_filters_and_exceptions_fail)
{
	for (size_t i = RUN_FIRST_FILTER; i < RUN_FREEZE; i++) {
		EXPECT_SAMPLES(i, *s = run_branches(kept[i] | BIT(BRANCH_UNCOND)), "filters",
			       "lets through the UNCOND");
		EXPECT_SAMPLES(i, s->nr = 0, "filters", "misses the");
	}
	EXPECT_SAMPLES(RUN_SYSCALLS, *s = run_syscall(BRANCH_IRQ), "syscalls", "0 into");
	EXPECT_SAMPLES(RUN_SYSCALLS, s->nr = 1, "syscalls", "0 back");
	EXPECT_SAMPLES(RUN_SYSCALLS, s->entries[0].flags ^= 3ULL << BRANCH_PRIV_SHIFT, "syscalls",
		       "into kernel code has the level user");
}

TEST(only_a_lack_of_rights_excuses_an_event)
{
	static const char rest[] =
		"samples depth? addresses? order? types? levels? filters? cycles? misses?";
	struct sampling sampling = sound_machine();

	sampling.runs[RUN_FREEZE].error = EACCES;
	sampling.runs[RUN_SYSCALLS].error = EOPNOTSUPP;
	sampling.runs[RUN_FIRST_FILTER].error = EINVAL;
	expect(&sampling, "filters freeze? syscalls", "as root");
	sampling = sound_machine();
	sampling.runs[RUN_USER].error = EACCES;
	expect(&sampling, rest, "cannot sample");
	sampling = sound_machine();
	sampling.runs[RUN_USER].stacks.nr = 3;
	expect(&sampling, rest, "only 3 samples");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sound_machines_pass),
		cmocka_unit_test(faults_of_the_buffer_fail),
		cmocka_unit_test(faults_of_the_fields_fail),
		cmocka_unit_test(a_late_freeze_passes),
		cmocka_unit_test(faults_of_cycles_and_predictions_fail),
		cmocka_unit_test(faults_of_filters_and_exceptions_fail),
		cmocka_unit_test(only_a_lack_of_rights_excuses_an_event),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
