// SPDX-License-Identifier: GPL-2.0
/* Exceptions, and returns from them, as a task causes them. These need -icount. */
#include <linux/hw_breakpoint.h>
#include <signal.h>
#include <unistd.h>

#include "sampler.h"

#define VECTOR_SYNCHRONOUS 0x400
#define VECTOR_IRQ 0x480
#define UNMAPPED 0x1000

struct cause {
	void (*provoke)(uint64_t argument);
	uint64_t argument;
	uint64_t from; /* or the next instruction */
	unsigned int type, new_type, vector;
};

static sigjmp_buf recover;

static void on_signal(int number)
{
	siglongjmp(recover, number);
}

static void handle_faults(void)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_NODEFER };

	sigaction(SIGILL, &action, NULL);
	sigaction(SIGTRAP, &action, NULL);
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGBUS, &action, NULL);
}

static void provoke(const struct cause *cause)
{
	if (!sigsetjmp(recover, 0))
		cause->provoke(cause->argument);
}

/* Repeats the cause until a sample has caught an entry that check() takes. */
static void catch(const struct cause *cause,
		  bool (*check)(const struct cause *, const struct perf_branch_entry *))
{
	struct sampler sampler = sampler__start(ANY | USER | KERNEL, KERNEL_PERIOD);
	unsigned int caught = 0;

	handle_faults();
	for (unsigned int round = 0; !caught && round < 20000; round++) {
		do_spin(round * 37 % 211 + 1);
		provoke(cause);
		for_each_sample(sample, &sampler)
			for_each_entry(entry, sample)
				caught += check(cause, entry);
	}
	sampler__close(&sampler);
	assert_true(caught);
}

static bool is_entry(const struct cause *cause, const struct perf_branch_entry *entry)
{
	if (entry->from - cause->from > 4 || !is_kernel(entry->to) ||
	    entry->to % 2048 != cause->vector)
		return false;
	assert_int_equal(entry->type, cause->type);
	assert_int_equal(entry->new_type, cause->new_type);
	assert_int_equal(entry->priv, PERF_BR_PRIV_KERNEL);
	return true;
}

static bool is_unpredicted(const struct cause *cause, const struct perf_branch_entry *entry)
{
	if (!is_entry(cause, entry))
		return false;
	assert_false(entry->predicted || entry->mispred);
	return true;
}

static bool is_return(const struct cause *cause, const struct perf_branch_entry *entry)
{
	if (entry->to != cause->from)
		return false;
	assert_int_equal(entry->type, PERF_BR_ERET);
	assert_int_equal(entry->priv, PERF_BR_PRIV_USER);
	assert_true(is_kernel(entry->from));
	return true;
}

static void expect_extended(void (*function)(uint64_t), uint64_t argument, uint64_t from,
			    unsigned int new_type)
{
	struct cause cause = { function,	   argument, from,
			       PERF_BR_EXTEND_ABI, new_type, VECTOR_SYNCHRONOUS };

	catch(&cause, is_entry);
}

static void a_system_call_and_its_return(void **state)
{
	struct cause cause = {
		do_svc, 0, ADDRESS(after_svc), PERF_BR_SYSCALL, 0, VECTOR_SYNCHRONOUS
	};

	(void)state;
	catch(&cause, is_entry);
	catch(&cause, is_return);
}

/* The interrupts come from the cycle counter, whose overflow freezes nothing. */
static void catch_interrupt(bool (*check)(const struct cause *, const struct perf_branch_entry *))
{
	struct cause cause = { do_spin, 5000, ADDRESS(do_spin), PERF_BR_IRQ, 0, VECTOR_IRQ };
	struct perf_event_attr ticks = {
		.size = sizeof(ticks), .sample_period = 10009, .exclude_kernel = 1, .exclude_hv = 1
	};

	assert_true(open_event(ticks, 0, -1) >= 0);
	catch(&cause, check);
}

static void an_interrupt(void **state)
{
	(void)state;
	catch_interrupt(is_entry);
}

static void an_undefined_instruction(void **state)
{
	struct cause cause = { do_udf, 0, ADDRESS(do_udf), PERF_BR_IRQ, 0, VECTOR_SYNCHRONOUS };

	(void)state;
	catch(&cause, is_entry);
}

static void a_data_fault(void **state)
{
	(void)state;
	expect_extended(do_load, UNMAPPED, ADDRESS(do_load), PERF_BR_NEW_FAULT_DATA);
}

static void an_instruction_fault(void **state)
{
	(void)state;
	expect_extended(do_jump, UNMAPPED, UNMAPPED, PERF_BR_NEW_FAULT_INST);
}

static void a_misaligned_pc(void **state)
{
	(void)state;
	expect_extended(do_jump, ADDRESS(ladder) + 2, ADDRESS(ladder) + 2, PERF_BR_NEW_FAULT_ALGN);
}

static void a_breakpoint(void **state)
{
	(void)state;
	expect_extended(do_brk, 0, ADDRESS(do_brk), PERF_BR_ARM64_DEBUG_INST);
}

static bool is_watchpoint(const struct cause *cause, const struct perf_branch_entry *entry)
{
	/* The kernel then steps over the load, which is an exception from the next address. */
	return entry->from == cause->from && is_unpredicted(cause, entry);
}

static void a_watchpoint(void **state)
{
	static uint64_t watched = 1;
	struct cause cause = { do_load,
			       ADDRESS(&watched),
			       ADDRESS(do_load),
			       PERF_BR_EXTEND_ABI,
			       PERF_BR_ARM64_DEBUG_DATA,
			       VECTOR_SYNCHRONOUS };
	struct perf_event_attr watch = { .type = PERF_TYPE_BREAKPOINT,
					 .size = sizeof(watch),
					 .bp_type = HW_BREAKPOINT_R,
					 .bp_addr = ADDRESS(&watched),
					 .bp_len = sizeof(watched),
					 .exclude_kernel = 1 };
	int fd = open_event(watch, 0, -1);

	(void)state;
	assert_true(fd >= 0);
	catch(&cause, is_watchpoint);
}

static void nothing_predicts_an_exception(void **state)
{
	const struct cause causes[] = {
		{ do_svc, 0, ADDRESS(after_svc), PERF_BR_SYSCALL, 0, VECTOR_SYNCHRONOUS },
		{ do_udf, 0, ADDRESS(do_udf), PERF_BR_IRQ, 0, VECTOR_SYNCHRONOUS },
		{ do_load, UNMAPPED, ADDRESS(do_load), PERF_BR_EXTEND_ABI, PERF_BR_NEW_FAULT_DATA,
		  VECTOR_SYNCHRONOUS },
		{ do_jump, UNMAPPED, UNMAPPED, PERF_BR_EXTEND_ABI, PERF_BR_NEW_FAULT_INST,
		  VECTOR_SYNCHRONOUS },
		{ do_jump, ADDRESS(ladder) + 2, ADDRESS(ladder) + 2, PERF_BR_EXTEND_ABI,
		  PERF_BR_NEW_FAULT_ALGN, VECTOR_SYNCHRONOUS },
		{ do_brk, 0, ADDRESS(do_brk), PERF_BR_EXTEND_ABI, PERF_BR_ARM64_DEBUG_INST,
		  VECTOR_SYNCHRONOUS },
	};

	(void)state;
	for (size_t i = 0; i < COUNT(causes); i++)
		catch(&causes[i], is_unpredicted);
	catch_interrupt(is_unpredicted);
}

/* Its target is 0, as in a record that has only a source. */
static void a_jump_to_null_stays_at_its_level(void **state)
{
	struct cause cause = { .provoke = do_jump };
	struct perf_event_attr attr = branch_event(ANY | KERNEL, KERNEL_PERIOD);
	struct sampler kernel = sampler__open(attr, 0, -1);
	unsigned int faults = 0;

	(void)state;
	sampler__start(ANY | USER, 1000000007);
	sampler__enable(&kernel);
	handle_faults();
	for (unsigned int round = 0; faults < 3 && round < 20000; round++) {
		provoke(&cause);
		for (unsigned int i = 0; i < round % 5; i++)
			do_svc(0);
		for_each_sample(sample, &kernel) {
			for_each_entry(entry, sample) {
				assert_true(is_kernel(entry->from) || !entry->from);
				faults += entry->type == PERF_BR_EXTEND_ABI &&
					  entry->new_type == PERF_BR_NEW_FAULT_INST;
			}
		}
	}
	assert_true(faults >= 3);
}

/* The handler is do_spin(), with the signal's number of rounds. Nothing else calls it here. */
static void a_user_stack_ends_at_a_signal(void **state)
{
	struct sampler sampler = sampler__start(ANY | USER, 53);
	unsigned int in_handler = 0;

	(void)state;
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = spin_on_signal }, NULL);
	for (int round = 0; round < 100; round++)
		kill(getpid(), SIGUSR1);
	sampler__disable(&sampler);
	for_each_sample(sample, &sampler) {
		for_each_entry(entry, sample) {
			bool inside = WITHIN(entry->from, do_spin);

			in_handler += inside;
			assert_int_equal(inside, WITHIN(sample->entries->from, do_spin));
		}
	}
	assert_true(in_handler > 20);
}

int run_exception_tests(void)
{
	const struct CMUnitTest tests[] = {
		DRIVER_TEST(a_system_call_and_its_return),
		DRIVER_TEST(an_interrupt),
		DRIVER_TEST(an_undefined_instruction),
		DRIVER_TEST(a_data_fault),
		DRIVER_TEST(an_instruction_fault),
		DRIVER_TEST(a_misaligned_pc),
		DRIVER_TEST(a_breakpoint),
		DRIVER_TEST(a_watchpoint),
		DRIVER_TEST(nothing_predicts_an_exception),
		DRIVER_TEST(a_jump_to_null_stays_at_its_level),
		DRIVER_TEST(a_user_stack_ends_at_a_signal),
	};

	return cmocka_run_group_tests_name("exceptions", tests, NULL, NULL);
}
