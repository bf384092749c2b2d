/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bare-metal test's view of the CPU. It runs at EL3, where nothing is recorded, and sends
 * pieces of code to lower levels. Its numbers come from the architecture, not from our headers.
 */
#ifndef BRBE_TESTS_VM_MACHINE_H
#define BRBE_TESTS_VM_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#define BIT(n) (1ULL << (n))
#define TEXT(x) #x
#define MSR(reg, value) __asm__ volatile("msr " TEXT(reg) ", %0; isb" : : "r"((uint64_t)(value)))
#define MRS(reg)                                                       \
	({                                                             \
		uint64_t value_;                                       \
		__asm__ volatile("mrs %0, " TEXT(reg) : "=r"(value_)); \
		value_;                                                \
	})

#define BRBCR_EL1 s2_1_c9_c0_0
#define BRBCR_EL2 s2_4_c9_c0_0
#define BRBFCR s2_1_c9_c0_1
#define BRBTS s2_1_c9_c0_2
#define BRBINFINJ s2_1_c9_c1_0
#define BRBSRCINJ s2_1_c9_c1_1
#define BRBTGTINJ s2_1_c9_c1_2
#define BRBIDR0 s2_1_c9_c2_0
#define HFGITR s3_4_c1_c1_6
#define HDFGRTR s3_4_c3_c1_4
#define HDFGWTR s3_4_c3_c1_5

#define E0BRE BIT(0)
#define EXBRE BIT(1)
#define CC BIT(3)
#define MPRED BIT(4)
#define FZP BIT(8)
#define ERTN BIT(22)
#define EXCEPTION BIT(23)
#define PAUSED BIT(7)
#define ALL_TYPES (0x3fULL << 17)

/* BRBE's fine-grained traps are off when these are set, and all others when clear. */
#define NO_INSTRUCTION_TRAPS (BIT(55) | BIT(56))
#define NO_REGISTER_TRAPS (BIT(59) | BIT(60) | BIT(61))

#define SCR_NS BIT(0)
#define SCR_FGTEN BIT(27)
#define SCR_USUAL (SCR_NS | BIT(8) | BIT(10) | SCR_FGTEN)
#define HCR_RW BIT(31)
#define HCR_TGE BIT(27)
#define HCR_E2H BIT(34)

struct record {
	uint64_t info, source, target;
};

/* In start.S; the unit is an instruction. */
extern const uint32_t vectors[], six_types[], at_b[], at_br[], at_bl[], at_blr[], at_cond[],
	at_ret[], at_end[], ladder[], ladder_end[], countdown[], always[], jump[], do_svc[],
	do_hvc[], do_udf[], do_brk[], do_load[], do_eret[], accesses[], do_isb[], nested[],
	write_then_branch[], write_sync_branch[], invalidate_then_read[];

uint64_t enter(const void *code, uint64_t spsr, uint64_t x0);
void read_bank(struct record *records);
void run_tests(void);

/* The buffer as the last run() or read_records() found it. */
extern struct record records[64];
extern unsigned int nr_records;

/* Non-secure, nothing trapped, no counters, no records, all types, and these controls. */
void prepare(uint64_t brbcr_el1, uint64_t brbcr_el2);
void read_records(void);
/* Runs code until an exception. Returns 256 * the level that took it + its class. */
unsigned int run(int el, const void *code, uint64_t x0);

#define EXPECT(actual, expected) expect((uint64_t)(actual), (uint64_t)(expected), __LINE__)
void expect(uint64_t actual, uint64_t expected, int line);

struct test {
	const char *name;
	void (*run)(void);
};

/* Ends with a NULL name. */
extern const struct test tests[];

#endif
