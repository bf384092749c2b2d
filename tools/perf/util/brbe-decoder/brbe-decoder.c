// SPDX-License-Identifier: GPL-2.0
#include "brbe-decoder.h"

#include <stddef.h>

#define BRBINF_MPRED_SHIFT 5
#define BRBINF_EL_SHIFT 6
#define BRBINF_TYPE_SHIFT 8
#define BRBINF_CC_SHIFT 32
#define BRBINF_CCU_SHIFT 46
#define CC_ALL_ONES 0x3fff

struct brbe_kind {
	const char *cause;
	enum branch_type mainline, vendor;
};

/*
 * Indexed by BRBINF.TYPE; gaps are reserved. Mainline itself drops the FIQ and debug records:
 * its column gives them the extended types that the perf ABI sets aside for them.
 */
static const struct brbe_kind kinds[BRBE_NR_TYPES] = {
	[BRBE_TYPE_B] = { "direct branch", BRANCH_UNCOND, BRANCH_UNCOND },
	[BRBE_TYPE_BR] = { "indirect branch", BRANCH_IND, BRANCH_IND },
	[BRBE_TYPE_BL] = { "direct call", BRANCH_CALL, BRANCH_CALL },
	[BRBE_TYPE_BLR] = { "indirect call", BRANCH_IND_CALL, BRANCH_IND_CALL },
	[BRBE_TYPE_RET] = { "return", BRANCH_RET, BRANCH_RET },
	[BRBE_TYPE_ERET] = { "exception return", BRANCH_ERET, BRANCH_ERET },
	[BRBE_TYPE_COND] = { "conditional branch", BRANCH_COND, BRANCH_COND },
	[BRBE_TYPE_DEBUG_HALT] = { "debug halt", BRANCH_DEBUG_HALT, BRANCH_DEBUG_HALT },
	[BRBE_TYPE_SVC] = { "SVC, HVC or SMC", BRANCH_SYSCALL, BRANCH_CALL },
	[BRBE_TYPE_TRAP] = { "trap", BRANCH_IRQ, BRANCH_SYSCALL },
	[BRBE_TYPE_SERROR] = { "SError", BRANCH_SERROR, BRANCH_SERROR },
	[BRBE_TYPE_DEBUG_INST] = { "breakpoint or step", BRANCH_DEBUG_INST, BRANCH_DEBUG_INST },
	[BRBE_TYPE_DEBUG_DATA] = { "watchpoint", BRANCH_DEBUG_DATA, BRANCH_DEBUG_DATA },
	[BRBE_TYPE_ALIGNMENT] = { "alignment fault", BRANCH_FAULT_ALGN, BRANCH_FAULT_ALGN },
	[BRBE_TYPE_INST_FAULT] = { "instruction abort", BRANCH_FAULT_INST, BRANCH_FAULT_INST },
	[BRBE_TYPE_DATA_FAULT] = { "data abort", BRANCH_FAULT_DATA, BRANCH_FAULT_DATA },
	[BRBE_TYPE_IRQ] = { "IRQ", BRANCH_IRQ, BRANCH_IRQ },
	[BRBE_TYPE_FIQ] = { "FIQ", BRANCH_FIQ, BRANCH_FIQ },
	[BRBE_TYPE_IMPDEF_EL3] = { "implementation-defined exception to EL3", BRANCH_UNKNOWN,
				   BRANCH_UNKNOWN },
	[BRBE_TYPE_DEBUG_EXIT] = { "debug exit", BRANCH_DEBUG_EXIT, BRANCH_DEBUG_EXIT },
};

static const char *const type_names[BRANCH_NR_TYPES] = {
	[BRANCH_COND] = "COND",
	[BRANCH_UNCOND] = "UNCOND",
	[BRANCH_IND] = "IND",
	[BRANCH_CALL] = "CALL",
	[BRANCH_IND_CALL] = "IND_CALL",
	[BRANCH_RET] = "RET",
	[BRANCH_SYSCALL] = "SYSCALL",
	[BRANCH_SYSRET] = "SYSRET",
	[BRANCH_COND_CALL] = "COND_CALL",
	[BRANCH_COND_RET] = "COND_RET",
	[BRANCH_ERET] = "ERET",
	[BRANCH_IRQ] = "IRQ",
	[BRANCH_SERROR] = "SERROR",
	[BRANCH_NO_TX] = "NO_TX",
	[BRANCH_FAULT_ALGN] = "FAULT_ALGN",
	[BRANCH_FAULT_DATA] = "FAULT_DATA",
	[BRANCH_FAULT_INST] = "FAULT_INST",
	[BRANCH_FIQ] = "FIQ",
	[BRANCH_DEBUG_HALT] = "DEBUG_HALT",
	[BRANCH_DEBUG_EXIT] = "DEBUG_EXIT",
	[BRANCH_DEBUG_INST] = "DEBUG_INST",
	[BRANCH_DEBUG_DATA] = "DEBUG_DATA",
};

const char *branch_type__name(enum branch_type type, bool arm64)
{
	static const char *const generic[] = { "ARCH_1", "ARCH_2", "ARCH_3", "ARCH_4", "ARCH_5" };

	if (!arm64 && type >= BRANCH_FIQ && type <= BRANCH_DEBUG_DATA)
		return generic[type - BRANCH_FIQ];
	return type < BRANCH_NR_TYPES ? type_names[type] : NULL;
}

const char *branch_priv__name(enum branch_priv priv)
{
	static const char *const names[BRANCH_NR_PRIVS] = { NULL, "user", "kernel", "hv" };

	return priv < BRANCH_NR_PRIVS ? names[priv] : NULL;
}

uint64_t branch_type__flags(enum branch_type type)
{
	if (type <= BRANCH_EXTEND_ABI)
		return (uint64_t)type << BRANCH_TYPE_SHIFT;
	return (uint64_t)BRANCH_EXTEND_ABI << BRANCH_TYPE_SHIFT | (uint64_t)(type - 16)
									  << BRANCH_NEW_TYPE_SHIFT;
}

bool branch_type__is_exception(enum branch_type type)
{
	return type == BRANCH_SYSCALL || type == BRANCH_IRQ || type == BRANCH_SERROR ||
	       (type >= BRANCH_FAULT_ALGN && type != BRANCH_DEBUG_EXIT);
}

/* CC is a float: an 8-bit mantissa with a hidden ninth bit, under a 6-bit exponent. */
uint32_t brbe_cycles__decode(unsigned int cc)
{
	unsigned int mantissa = cc & 0xff, exponent = cc >> 8 & 0x3f;

	if (!exponent)
		return mantissa;
	return exponent > 12 ? BRBE_CYCLES_OVERFLOW : (256 + mantissa) << (exponent - 1);
}

unsigned int brbe_cycles__encode(uint64_t cycles)
{
	unsigned int exponent = 1;

	if (cycles < 256)
		return cycles;
	if (cycles >= BRBE_CYCLES_OVERFLOW)
		return CC_ALL_ONES;
	for (; cycles >= 512; cycles >>= 1)
		exponent++;
	return exponent << 8 | (cycles - 256);
}

/* MPRED is defined only for a branch or an ERET that has its source. */
static bool has_prediction(const struct brbe_info *info)
{
	return (info->valid & BRBE_VALID_SOURCE) && !(info->type & BRBE_TYPE_EXCEPTION);
}

struct brbe_info brbe_info__unpack(uint64_t brbinf)
{
	struct brbe_info info = { .valid = brbinf & 3, .type = BRBE_TYPE_UNKNOWN, .el = -1 };

	if (!info.valid)
		return info;
	info.type = (enum brbe_type)(brbinf >> BRBINF_TYPE_SHIFT & 0x3f);
	if (info.valid & BRBE_VALID_TARGET)
		info.el = (int)(brbinf >> BRBINF_EL_SHIFT & 3);
	info.mispredicted = has_prediction(&info) && (brbinf >> BRBINF_MPRED_SHIFT & 1);
	if (!(brbinf >> BRBINF_CCU_SHIFT & 1))
		info.cycles = brbe_cycles__decode(brbinf >> BRBINF_CC_SHIFT & CC_ALL_ONES);
	return info;
}

uint64_t brbe_info__pack(const struct brbe_info *info)
{
	uint64_t brbinf = info->valid | (uint64_t)info->type << BRBINF_TYPE_SHIFT;

	if ((info->valid & BRBE_VALID_TARGET) && info->el > 0)
		brbinf |= (uint64_t)info->el << BRBINF_EL_SHIFT;
	brbinf |= (uint64_t)(info->mispredicted && has_prediction(info)) << BRBINF_MPRED_SHIFT;
	if (!info->cycles)
		return brbinf | 1ULL << BRBINF_CCU_SHIFT;
	return brbinf | (uint64_t)brbe_cycles__encode(info->cycles) << BRBINF_CC_SHIFT;
}

const char *brbe_type__describe(enum brbe_type type)
{
	return (unsigned int)type < BRBE_NR_TYPES ? kinds[type].cause : NULL;
}

enum branch_type brbe_type__to_branch(enum brbe_type type, enum brbe_producer producer)
{
	if (!brbe_type__describe(type))
		return BRANCH_UNKNOWN;
	return producer == BRBE_PRODUCER_VENDOR ? kinds[type].vendor : kinds[type].mainline;
}

enum brbe_type brbe_type__from_branch(enum branch_type type, enum brbe_producer producer)
{
	for (int i = 0; type != BRANCH_UNKNOWN && i < BRBE_NR_TYPES; i++)
		if (brbe_type__to_branch(i, producer) == type)
			return i;
	return BRBE_TYPE_UNKNOWN;
}

static enum branch_priv priv_of(int el, const struct brbe_kernel *kernel)
{
	switch (el) {
	case 0:
		return BRANCH_PRIV_USER;
	case 1:
		return BRANCH_PRIV_KERNEL;
	case 2:
		return kernel->el == 2 ? BRANCH_PRIV_KERNEL : BRANCH_PRIV_HV;
	default:
		return BRANCH_PRIV_UNKNOWN;
	}
}

static int el_of(enum branch_priv priv, const struct brbe_kernel *kernel)
{
	if (priv == BRANCH_PRIV_KERNEL)
		return kernel->el ? kernel->el : -1;
	if (priv == BRANCH_PRIV_HV)
		return 2;
	return priv == BRANCH_PRIV_USER ? 0 : -1;
}

bool brbe_record__to_entry(const struct brbe_record *record, const struct brbe_kernel *kernel,
			   struct brbe_entry *ret)
{
	struct brbe_info info = brbe_info__unpack(record->info);
	uint64_t cycles = info.cycles < BRANCH_CYCLES_MAX ? info.cycles : BRANCH_CYCLES_MAX;
	uint64_t priv = priv_of(info.el, kernel), flags;

	if (!brbe_type__describe(info.type))
		return false;
	flags = branch_type__flags(brbe_type__to_branch(info.type, kernel->producer)) |
		priv << BRANCH_PRIV_SHIFT | cycles << BRANCH_CYCLES_SHIFT;
	if (has_prediction(&info))
		flags |= info.mispredicted ? BRANCH_FLAG_MISPRED : BRANCH_FLAG_PREDICTED;
	ret->from = info.valid & BRBE_VALID_SOURCE ? record->source : 0;
	ret->to = info.valid & BRBE_VALID_TARGET ? record->target : 0;
	ret->flags = flags;
	return true;
}

bool brbe_entry__shows_vendor(const struct brbe_entry *entry)
{
	if (branch_flags__type(entry->flags) != BRANCH_CALL)
		return false;
	if (!entry->to)
		return entry->from != 0;
	return brbe_addr__is_kernel(entry->to) && !brbe_addr__is_kernel(entry->from);
}

/* Mainline says IRQ for traps too. Bits 8:7 of the vector's address tell which it was. */
static enum brbe_type split_irq(uint64_t vector)
{
	static const enum brbe_type slots[] = { BRBE_TYPE_TRAP, BRBE_TYPE_IRQ, BRBE_TYPE_FIQ,
						BRBE_TYPE_SERROR };

	return vector ? slots[vector >> 7 & 3] : BRBE_TYPE_UNKNOWN;
}

static enum brbe_type type_of(const struct brbe_entry *entry, enum brbe_producer producer)
{
	enum branch_type type = branch_flags__type(entry->flags);

	if (producer == BRBE_PRODUCER_VENDOR && brbe_entry__shows_vendor(entry))
		return BRBE_TYPE_SVC;
	if (producer == BRBE_PRODUCER_MAINLINE && type == BRANCH_IRQ)
		return split_irq(entry->to);
	return brbe_type__from_branch(type, producer);
}

struct brbe_info brbe_entry__to_info(const struct brbe_entry *entry,
				     const struct brbe_kernel *kernel)
{
	return (struct brbe_info){
		.valid =
			(entry->from ? BRBE_VALID_SOURCE : 0) | (entry->to ? BRBE_VALID_TARGET : 0),
		.type = type_of(entry, kernel->producer),
		.el = entry->to ? el_of(branch_flags__priv(entry->flags), kernel) : -1,
		.mispredicted = entry->flags & BRANCH_FLAG_MISPRED,
		.cycles = branch_flags__cycles(entry->flags),
	};
}
