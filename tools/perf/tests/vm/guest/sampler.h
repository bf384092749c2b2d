/* SPDX-License-Identifier: GPL-2.0 */
/* Branch sampling through perf_event_open(), for the driver's tests. Failures end the test. */
#ifndef BRBE_TESTS_VM_SAMPLER_H
#define BRBE_TESTS_VM_SAMPLER_H

#include <linux/perf_event.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

#include "code.h"

#define USER PERF_SAMPLE_BRANCH_USER
#define KERNEL PERF_SAMPLE_BRANCH_KERNEL
#define ANY PERF_SAMPLE_BRANCH_ANY
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
/* For events that count in the kernel, where taking a sample costs 14,000 cycles under KASAN. */
#define KERNEL_PERIOD 50021

struct sample {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t nr, hw_idx;
	struct perf_branch_entry entries[];
};

struct sampler {
	int fd;
	struct perf_event_mmap_page *page;
	uint64_t copy[256];
};

/* Cycles, counted at the levels that the filter names. It starts disabled. */
struct perf_event_attr branch_event(uint64_t filter, uint64_t period);
/* Returns a descriptor, or -errno. */
int open_event(struct perf_event_attr attr, pid_t pid, int cpu);
void close_event(int fd);

struct sampler sampler__open(struct perf_event_attr attr, pid_t pid, int cpu);
/* For the calling thread, enabled. */
struct sampler sampler__start(uint64_t filter, uint64_t period);
void sampler__enable(struct sampler *sampler);
void sampler__disable(struct sampler *sampler);
/* NULL if there is none for now. */
const struct sample *sampler__next(struct sampler *sampler);
void sampler__close(struct sampler *sampler);

#define for_each_sample(sample, sampler) \
	for (const struct sample *sample; ((sample) = sampler__next(sampler));)
#define for_each_entry(entry, sample)                                   \
	for (const struct perf_branch_entry *entry = (sample)->entries; \
	     (entry) < (sample)->entries + (sample)->nr; (entry)++)

/* Like fork(). The child lasts until the end of the test. */
pid_t fork_helper(void);
/* Closes events and ends helpers, so that a test that fails does not fail the next ones. */
int clean_up(void **state);
#define DRIVER_TEST(function) cmocka_unit_test_teardown(function, clean_up)

/* What QEMU was given as brbe-records, brbe-cycle-step and brbe-freeze-delay. */
unsigned int depth(void);
unsigned int cycle_step(void);
unsigned int freeze_delay(void);

void pin(int cpu);
void set_online(int cpu, bool online);

static inline bool is_kernel(uint64_t address)
{
	return address >> 63;
}

/* The groups of tests. They return the number of failures. */
int run_record_tests(void);
int run_register_tests(void);
int run_exception_tests(void);
int run_task_tests(void);
int run_kvm_tests(void);
int run_race_tests(void);
int run_gap_tests(void);

#endif
