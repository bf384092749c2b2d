/* SPDX-License-Identifier: GPL-2.0 */
/*
 * BRBE branch records (BRBINF, BRBSRC, BRBTGT) to perf's branch entries, and back.
 *
 * This needs the C library's types only, so that other trees can carry it.
 */
#ifndef BRBE_BRBE_DECODER_BRBE_DECODER_H
#define BRBE_BRBE_DECODER_BRBE_DECODER_H

#include <stdbool.h>
#include <stdint.h>

/* BRBINF.TYPE. Bit 5 marks an exception. */
enum brbe_type {
	BRBE_TYPE_UNKNOWN = -1,
	BRBE_TYPE_B = 0x00,
	BRBE_TYPE_BR = 0x01,
	BRBE_TYPE_BL = 0x02,
	BRBE_TYPE_BLR = 0x03,
	BRBE_TYPE_RET = 0x05,
	BRBE_TYPE_ERET = 0x07,
	BRBE_TYPE_COND = 0x08,
	BRBE_TYPE_DEBUG_HALT = 0x21,
	BRBE_TYPE_SVC = 0x22,
	BRBE_TYPE_TRAP = 0x23,
	BRBE_TYPE_SERROR = 0x24,
	BRBE_TYPE_DEBUG_INST = 0x26,
	BRBE_TYPE_DEBUG_DATA = 0x27,
	BRBE_TYPE_ALIGNMENT = 0x2a,
	BRBE_TYPE_INST_FAULT = 0x2b,
	BRBE_TYPE_DATA_FAULT = 0x2c,
	BRBE_TYPE_IRQ = 0x2e,
	BRBE_TYPE_FIQ = 0x2f,
	BRBE_TYPE_IMPDEF_EL3 = 0x30,
	BRBE_TYPE_DEBUG_EXIT = 0x39,
};

#define BRBE_TYPE_EXCEPTION 0x20
#define BRBE_NR_TYPES 64

/* BRBINF.VALID */
#define BRBE_VALID_TARGET 1
#define BRBE_VALID_SOURCE 2
#define BRBE_VALID_BOTH 3

/* perf's type and new_type as one number: PERF_BR_x is itself, PERF_BR_NEW_x is 16 more. */
enum branch_type {
	BRANCH_UNKNOWN,
	BRANCH_COND,
	BRANCH_UNCOND,
	BRANCH_IND,
	BRANCH_CALL,
	BRANCH_IND_CALL,
	BRANCH_RET,
	BRANCH_SYSCALL,
	BRANCH_SYSRET,
	BRANCH_COND_CALL,
	BRANCH_COND_RET,
	BRANCH_ERET,
	BRANCH_IRQ,
	BRANCH_SERROR,
	BRANCH_NO_TX,
	BRANCH_EXTEND_ABI,
	BRANCH_FAULT_ALGN,
	BRANCH_FAULT_DATA,
	BRANCH_FAULT_INST,
	BRANCH_FIQ,
	BRANCH_DEBUG_HALT,
	BRANCH_DEBUG_EXIT,
	BRANCH_DEBUG_INST,
	BRANCH_DEBUG_DATA,
	BRANCH_NR_TYPES = 32,
};

/* PERF_BR_PRIV_x: the level of the target. */
enum branch_priv {
	BRANCH_PRIV_UNKNOWN,
	BRANCH_PRIV_USER,
	BRANCH_PRIV_KERNEL,
	BRANCH_PRIV_HV,
	BRANCH_NR_PRIVS = 8,
};

/* The flags word of struct perf_branch_entry, as a little-endian kernel lays it out. */
#define BRANCH_FLAG_MISPRED (1ULL << 0)
#define BRANCH_FLAG_PREDICTED (1ULL << 1)
#define BRANCH_FLAG_IN_TX (1ULL << 2)
#define BRANCH_FLAG_ABORT (1ULL << 3)
#define BRANCH_CYCLES_SHIFT 4
#define BRANCH_TYPE_SHIFT 20
#define BRANCH_SPEC_SHIFT 24
#define BRANCH_NEW_TYPE_SHIFT 26
#define BRANCH_PRIV_SHIFT 30
#define BRANCH_CYCLES_MAX 0xffff
/* type, new_type and priv */
#define BRANCH_KIND_MASK \
	(15ULL << BRANCH_TYPE_SHIFT | 15ULL << BRANCH_NEW_TYPE_SHIFT | 7ULL << BRANCH_PRIV_SHIFT)

/* An end that was not recorded is 0. With both 0, the entry is padding. */
struct brbe_entry {
	uint64_t from, to, flags;
};

struct brbe_record {
	uint64_t info, source, target;
};

/* BRBINF's fields. */
struct brbe_info {
	unsigned int valid;
	enum brbe_type type;
	int el; /* of the target; -1 if there is none, or if it is not known */
	bool mispredicted;
	uint32_t cycles; /* since the previous record; 0 if unknown */
};

/* Whose mapping of exception types a kernel uses. */
enum brbe_producer {
	BRBE_PRODUCER_MAINLINE,
	BRBE_PRODUCER_VENDOR,
};

/* What the mapping depends on. Zero is mainline at an unknown level. */
struct brbe_kernel {
	enum brbe_producer producer;
	int el; /* 1, 2 (VHE), or 0 if not known */
};

/* The cycle count has overflowed: this many or more. */
#define BRBE_CYCLES_OVERFLOW (1U << 20)

uint32_t brbe_cycles__decode(unsigned int cc);
unsigned int brbe_cycles__encode(uint64_t cycles);

struct brbe_info brbe_info__unpack(uint64_t brbinf);
/* The type must be known. */
uint64_t brbe_info__pack(const struct brbe_info *info);

/* The cause in words. NULL for a reserved type. */
const char *brbe_type__describe(enum brbe_type type);
enum branch_type brbe_type__to_branch(enum brbe_type type, enum brbe_producer producer);
/* The first of the types that map to this one. */
enum brbe_type brbe_type__from_branch(enum branch_type type, enum brbe_producer producer);

/* False if the record is not valid, or if its type is reserved. */
bool brbe_record__to_entry(const struct brbe_record *record, const struct brbe_kernel *kernel,
			   struct brbe_entry *ret);
/* What the entry leaves open stays unknown. */
struct brbe_info brbe_entry__to_info(const struct brbe_entry *entry,
				     const struct brbe_kernel *kernel);
/* Whether this is a system call in the form that only the vendors' kernels give it. */
bool brbe_entry__shows_vendor(const struct brbe_entry *entry);

/* perf's name without its prefix. NULL if unknown or reserved. */
const char *branch_type__name(enum branch_type type, bool arm64);
const char *branch_priv__name(enum branch_priv priv);
/* The bits of the flags word that say this type. */
uint64_t branch_type__flags(enum branch_type type);
/* The source of an exception is where it returns to, not an instruction that has run. */
bool branch_type__is_exception(enum branch_type type);

static inline enum branch_type branch_flags__type(uint64_t flags)
{
	unsigned int type = flags >> BRANCH_TYPE_SHIFT & 15;

	return type == BRANCH_EXTEND_ABI ? 16 + (flags >> BRANCH_NEW_TYPE_SHIFT & 15) : type;
}

static inline enum branch_priv branch_flags__priv(uint64_t flags)
{
	return flags >> BRANCH_PRIV_SHIFT & 7;
}

static inline unsigned int branch_flags__cycles(uint64_t flags)
{
	return flags >> BRANCH_CYCLES_SHIFT & BRANCH_CYCLES_MAX;
}

/* User addresses can start with ffff too, so only the top bit tells. */
static inline bool brbe_addr__is_kernel(uint64_t addr)
{
	return addr >> 63;
}

#endif
