// SPDX-License-Identifier: GPL-2.0
/* Made-up samples of a sound machine, and of machines with one fault each. */
#include <errno.h>

#include "arch/arm64/self-check/checks.h"
#include "tests/unit/unit.h"
#include "util/base/parse.h"

#define START 0xaaaa12340000ULL
#define VECTOR 0xffff800080010c00ULL
#define DEPTH 64
#define SAMPLES 40
#define SLOW_CYCLES 1200

#define CYCLES_MASK ((u64)BRANCH_CYCLES_MAX << BRANCH_CYCLES_SHIFT)
#define PRIV_MASK (7ULL << BRANCH_PRIV_SHIFT)
#define MISS_MASK (BRANCH_FLAG_MISPRED | BRANCH_FLAG_PREDICTED)

static const struct turn turns[] = {
	{ 0x00, 0x0c, BRANCH_RET, TURN_STEADY },  { 0x04, 0x10, BRANCH_RET, TURN_STEADY },
	{ 0x08, 0x00, BRANCH_CALL, TURN_STEADY }, { 0x0c, 0x04, BRANCH_IND_CALL, TURN_STEADY },
	{ 0x80, 0x88, BRANCH_COND, TURN_SLOW },	  { 0x90, 0x98, BRANCH_IND, TURN_RANDOM },
	{ 0x90, 0x9c, BRANCH_IND, TURN_RANDOM },  { 0x98, 0x9c, BRANCH_UNCOND, TURN_STEADY },
	{ 0xa0, 0x08, BRANCH_COND, TURN_STEADY },
};
static const struct course course = { .start = START,
				      .end = START + 0xa4,
				      .turns = turns,
				      .nr_turns = ARRAY_SIZE(turns),
				      .after_svc = START + 0xc0 };

/* By trial, in the order of trials.c: a bit for each type that the hardware lets in. */
static const u32 kept[TRIAL_SYSCALLS] = {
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

static struct snapshot run_laps(u32 types)
{
	struct snapshot snapshot = { .nr = DEPTH };
	size_t at = random_below(ARRAY_SIZE(turns));

	for (size_t left = DEPTH; left;) {
		static const u8 next[] = { 3, 4, 0, 1, 5, 7, 8, 8, 2 };
		const struct turn *turn = &turns[at];
		u64 cycles = turn->role == TURN_SLOW ? SLOW_CYCLES : random_below(3);
		bool missed = turn->role == TURN_RANDOM && random_below(2);

		if (types & BIT(turn->type))
			snapshot.entries[--left] = entry_of(
				START + turn->from, START + turn->to, turn->type,
				cycles << BRANCH_CYCLES_SHIFT |
					(missed ? BRANCH_FLAG_MISPRED : BRANCH_FLAG_PREDICTED));
		at = next[at] + (turn->role == TURN_SLOW ? random_below(2) : 0);
	}
	return snapshot;
}

static struct snapshot run_syscall(enum branch_type type)
{
	return (struct snapshot){ 2,
				  { entry_of(course.after_svc, VECTOR, type, 0),
				    entry_of(VECTOR + 0x1000, course.after_svc, BRANCH_ERET, 0) } };
}

static struct trials sound_machine(void)
{
	struct trials trials;

	trials__init(&trials, &course, DEPTH);
	for (size_t i = 0; i < NR_TRIALS; i++) {
		trials.all[i].lap_cycles = SLOW_CYCLES + 10;
		for (int n = 0; n < SAMPLES; n++)
			vec__push(&trials.all[i].snapshots, i == TRIAL_SYSCALLS ?
								    run_syscall(BRANCH_SYSCALL) :
								    run_laps(kept[i]));
	}
	return trials;
}

/* Frees the trials. A skipped check has a "?" after its name. */
static void expect(struct trials *trials, const char *not_passed, const char *words)
{
	char *names __autofree = NULL, *texts __autofree = NULL;

	for (size_t i = 0; i < NR_CHECKS; i++) {
		struct finding found = trials__check(trials, i);

		str__append(&texts, "\n", found.text);
		if (found.outcome != OUTCOME_PASSED)
			str__append(&names, " ", found.check);
		if (found.outcome == OUTCOME_SKIPPED)
			str__append(&names, "", "?");
	}
	trials__exit(trials);
	assert_string_equal(names ?: "", not_passed);
	if (!strstr(texts, words) || strstr(texts, "aaaa") || strstr(texts, "ffff"))
		fail_msg("expected \"%s\", and no address, in:\n%s", words, texts);
}

/* A sound machine, but for the statement, which runs on each sample s of the trial. */
#define EXPECT_SAMPLES(id, statement, not_passed, words)       \
	do {                                                   \
		struct trials made_up = sound_machine();       \
		vec__for_each(s, &made_up.all[id].snapshots) { \
			statement;                             \
		}                                              \
		expect(&made_up, not_passed, words);           \
	} while (0)
/* Likewise, on each entry e. */
#define EXPECT_ENTRIES(id, statement, not_passed, words)                                    \
	EXPECT_SAMPLES(id,                                                                  \
		       for (struct brbe_entry *e = s->entries; e < s->entries + s->nr; e++) \
			       statement,                                                   \
		       not_passed, words)

static void reverse(struct snapshot *snapshot)
{
	const struct snapshot before = *snapshot;

	for (size_t i = 0; i < DEPTH; i++)
		snapshot->entries[i] = before.entries[DEPTH - 1 - i];
}

static void add_half_records(struct snapshot *snapshot)
{
	snapshot->entries[9] = entry_of(0, START + 0x20, BRANCH_ERET, 0);
	snapshot->entries[10] = entry_of(START + 0x20, 0, BRANCH_IRQ, 0);
}

TEST(sound_machines_pass)
{
	struct trials trials = sound_machine();

	expect(&trials, "", "64 records, in 100% of the samples");
	EXPECT_SAMPLES(TRIAL_SYSCALLS, *s = run_syscall(BRANCH_CALL), "", "vendors' types");
	EXPECT_SAMPLES(TRIAL_USER, add_half_records(s), "", "2480 of 2560 records");
	/* As after a context switch. */
	EXPECT_SAMPLES(TRIAL_USER, s->nr = random_below(8) ? DEPTH : 5, "", "64 records");
}

TEST(faults_of_the_buffer_fail)
{
	EXPECT_SAMPLES(TRIAL_USER, s->nr = 32, "depth", "the PMU claims 64");
	EXPECT_SAMPLES(TRIAL_USER, s->nr = 1000, "depth", "up to 1000");
	EXPECT_SAMPLES(TRIAL_USER, s->nr = random_below(8) ? 9 : DEPTH, "depth", "64 records");
	EXPECT_SAMPLES(TRIAL_USER, reverse(s), "order", "pairs are wrong");
	/* The second bank reads as the first. */
	EXPECT_SAMPLES(TRIAL_USER, memcpy(s->entries + 32, s->entries, 32 * sizeof(*s->entries)),
		       "order", "pairs are wrong");
	EXPECT_SAMPLES(TRIAL_USER, s->nr = 0, "depth addresses order types cycles misses",
		       "0 of 0");
	EXPECT_SAMPLES(TRIAL_FREEZE, s->entries[0] = entry_of(VECTOR, VECTOR + 64, BRANCH_CALL, 0),
		       "freeze", "0 of 40");
}

TEST(faults_of_the_fields_fail)
{
	EXPECT_SAMPLES(TRIAL_USER, s->entries[40].to += 0x10000, "addresses", "leads out");
	EXPECT_ENTRIES(TRIAL_USER, e->from += e->from == START + 0x98 ? 4 : 0, "addresses",
		       "no branch from +0x9c to +0x9c");
	EXPECT_ENTRIES(TRIAL_USER, e->from &= UINT32_MAX, "addresses order types cycles misses",
		       "0 of 2560");
	EXPECT_ENTRIES(TRIAL_USER, e->flags &= ~(15ULL << BRANCH_TYPE_SHIFT), "types", "no type");
	EXPECT_ENTRIES(TRIAL_USER, e->flags &= ~PRIV_MASK, "levels", "has the level unknown");
	EXPECT_SAMPLES(TRIAL_FIRST_FILTER + 1, s->entries[3].from = VECTOR, "levels",
		       "kernel address");
}

TEST(faults_of_cycles_and_predictions_fail)
{
	const u64 undecoded = (u64)brbe_cycles__encode(SLOW_CYCLES) << BRANCH_CYCLES_SHIFT;

	EXPECT_ENTRIES(TRIAL_USER, e->flags &= ~CYCLES_MASK, "cycles", "only 0 of");
	EXPECT_ENTRIES(TRIAL_USER,
		       e->flags = e->from == START + 0x80 ? (e->flags & ~CYCLES_MASK) | undecoded :
							    e->flags,
		       "cycles", "1210 by the counter");
	/* The right sum, in the wrong records. */
	EXPECT_ENTRIES(TRIAL_USER,
		       e->flags = (e->flags & ~CYCLES_MASK) | 160 << BRANCH_CYCLES_SHIFT, "cycles",
		       "13% on the slow branch");
	EXPECT_ENTRIES(TRIAL_USER, e->flags &= ~MISS_MASK, "misses", "neither");
	EXPECT_ENTRIES(TRIAL_USER, e->flags |= MISS_MASK, "misses", "both");
	EXPECT_ENTRIES(TRIAL_USER, e->flags ^= MISS_MASK, "misses", "100.0% of the steady");
	EXPECT_ENTRIES(TRIAL_USER, e->flags = (e->flags & ~MISS_MASK) | BRANCH_FLAG_PREDICTED,
		       "misses", "0% of a random");
}

TEST(faults_of_filters_and_exceptions_fail)
{
	for (size_t i = TRIAL_FIRST_FILTER; i < TRIAL_FREEZE; i++) {
		EXPECT_SAMPLES(i, *s = run_laps(kept[i] | BIT(BRANCH_UNCOND)), "filters",
			       "lets through the UNCOND");
		EXPECT_SAMPLES(i, s->nr = 0, "filters", "misses the");
	}
	EXPECT_SAMPLES(TRIAL_SYSCALLS, *s = run_syscall(BRANCH_IRQ), "syscalls", "0 into");
	EXPECT_SAMPLES(TRIAL_SYSCALLS, s->nr = 1, "syscalls", "0 back");
	EXPECT_SAMPLES(TRIAL_SYSCALLS, s->entries[0].flags ^= 3ULL << BRANCH_PRIV_SHIFT, "syscalls",
		       "into kernel code has the level user");
}

TEST(only_a_lack_of_rights_excuses_an_event)
{
	static const char rest[] =
		"samples depth? addresses? order? types? levels? filters? cycles? misses?";
	struct trials trials = sound_machine();

	trials.all[TRIAL_FREEZE].error = EACCES;
	trials.all[TRIAL_SYSCALLS].error = EOPNOTSUPP;
	trials.all[TRIAL_FIRST_FILTER].error = EINVAL;
	expect(&trials, "filters freeze? syscalls", "as root");
	trials = sound_machine();
	trials.all[TRIAL_USER].error = EACCES;
	expect(&trials, rest, "cannot sample");
	trials = sound_machine();
	trials.all[TRIAL_USER].snapshots.nr = 3;
	expect(&trials, rest, "only 3 samples");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sound_machines_pass),
		cmocka_unit_test(faults_of_the_buffer_fail),
		cmocka_unit_test(faults_of_the_fields_fail),
		cmocka_unit_test(faults_of_cycles_and_predictions_fail),
		cmocka_unit_test(faults_of_filters_and_exceptions_fail),
		cmocka_unit_test(only_a_lack_of_rights_excuses_an_event),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
