/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of BRBE's system registers, and of a branch entry's flags, by name. */
#ifndef BRBE_BRBE_DECODER_BRBE_REGISTERS_H
#define BRBE_BRBE_DECODER_BRBE_REGISTERS_H

#include <stdint.h>

/* BRBCR_EL1 */
#define BRBCR_E0BRE (1ULL << 0)
#define BRBCR_E1BRE (1ULL << 1)
#define BRBCR_CC (1ULL << 3)
#define BRBCR_MPRED (1ULL << 4)
#define BRBCR_ERTN (1ULL << 22)
#define BRBCR_EXCEPTION (1ULL << 23)

/* BRBINF<n>_EL1 */
#define BRBINF_CCU (1ULL << 46)

/* BRBFCR_EL1 */
#define BRBFCR_PAUSED (1ULL << 7)
#define BRBFCR_ENI (1ULL << 16)
#define BRBFCR_DIRECT (1ULL << 17)
#define BRBFCR_INDIRECT (1ULL << 18)
#define BRBFCR_RTN (1ULL << 19)
#define BRBFCR_INDCALL (1ULL << 20)
#define BRBFCR_DIRCALL (1ULL << 21)
#define BRBFCR_CONDDIR (1ULL << 22)
#define BRBFCR_ALL_TYPES (0x3fULL << 17)

struct brbe_field {
	const char *name;
	uint64_t mask;
	const char *meaning;
	const char *values[4]; /* for a field of one or two bits: what each value says */
};

enum brbe_layout {
	BRBE_LAYOUT_PLAIN,
	BRBE_LAYOUT_RECORD, /* a BRBINF */
	BRBE_LAYOUT_ENTRY,  /* a branch entry's flags */
};

struct brbe_register {
	const char *name;
	const struct brbe_field *fields; /* ends with a NULL name */
	enum brbe_layout layout;
};

/* Ends with a NULL name. */
extern const struct brbe_register brbe_registers[];

/* Ignores case, and takes a name without "_EL1" or with a record number. NULL if unknown. */
const struct brbe_register *brbe_register__find(const char *name);

static inline uint64_t brbe_field__get(const struct brbe_field *field, uint64_t value)
{
	return (value & field->mask) >> __builtin_ctzll(field->mask);
}

#endif
