// SPDX-License-Identifier: GPL-2.0
#include "brbe-registers.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

#define BITS(high, low) ((~0ULL >> (63 - (high))) & (~0ULL << (low)))

static const struct brbe_field brbinf[] = {
	{ "VALID", BITS(1, 0), "addresses", { "none", "target only", "source only", "both" } },
	{ "MPRED", BITS(5, 5), "mispredicted", {} },
	{ "EL", BITS(7, 6), "level of the target", {} },
	{ "TYPE", BITS(13, 8), "cause", {} },
	{ "T", BITS(16, 16), "in a transaction", {} },
	{ "LASTFAILED", BITS(17, 17), "after a failed transaction", {} },
	{ "CC", BITS(45, 32), "cycles, as exponent and mantissa", {} },
	{ "CCU", BITS(46, 46), "cycles unknown", {} },
	{},
};

/* What BRBCR_EL1 and BRBCR_EL2 have in common. */
/* clang-format off */
#define BRBCR_FIELDS								\
	{ "CC", BRBCR_CC, "count cycles", {} },					\
	{ "MPRED", BRBCR_MPRED, "record mispredictions", {} },			\
	{ "TS", BITS(6, 5), "timestamp",					\
	  { "not chosen here", "virtual", "guest physical", "physical" } },	\
	{ "FZP", BITS(8, 8), "freeze on PMU overflow", {} },			\
	{ "FZPSS", BITS(9, 9), "freeze on PMU snapshot", {} },			\
	{ "ERTN", BRBCR_ERTN, "record exception returns", {} },			\
	{ "EXCEPTION", BRBCR_EXCEPTION, "record exceptions", {} }
/* clang-format on */

static const struct brbe_field brbcr_el1[] = {
	{ "E0BRE", BRBCR_E0BRE, "record at EL0", {} },
	{ "E1BRE", BRBCR_E1BRE, "record at EL1", {} },
	BRBCR_FIELDS,
	{},
};

static const struct brbe_field brbcr_el2[] = {
	{ "E0HBRE", BITS(0, 0), "record at the host's EL0", {} },
	{ "E2BRE", BITS(1, 1), "record at EL2", {} },
	BRBCR_FIELDS,
	{},
};

static const struct brbe_field brbfcr[] = {
	{ "LASTFAILED", BITS(6, 6), "after a failed transaction", {} },
	{ "PAUSED", BRBFCR_PAUSED, "recording is paused", {} },
	{ "EnI", BRBFCR_ENI, "the types below are", { "included", "excluded" } },
	{ "DIRECT", BRBFCR_DIRECT, "direct branches", {} },
	{ "INDIRECT", BRBFCR_INDIRECT, "indirect branches", {} },
	{ "RTN", BRBFCR_RTN, "returns", {} },
	{ "INDCALL", BRBFCR_INDCALL, "indirect calls", {} },
	{ "DIRCALL", BRBFCR_DIRCALL, "direct calls", {} },
	{ "CONDDIR", BRBFCR_CONDDIR, "conditional branches", {} },
	{ "BANK", BITS(29, 28), "records in view", { "0 to 31", "32 to 63" } },
	{},
};

static const struct brbe_field brbidr0[] = {
	{ "NUMREC", BITS(7, 0), "records", {} },
	{ "FORMAT", BITS(11, 8), "record format", {} },
	{ "CC", BITS(15, 12), "cycle counter; 5 is 20 bits", {} },
	{},
};

static const struct brbe_field address[] = {
	{ "ADDRESS", BITS(63, 0), "virtual address", {} },
	{},
};

static const struct brbe_field brbts[] = {
	{ "TS", BITS(63, 0), "time of the last freeze", {} },
	{},
};

static const struct brbe_field dfr0[] = {
	{ "BRBE", BITS(55, 52), "feature", { "absent", "FEAT_BRBE", "FEAT_BRBEv1p1" } },
	{},
};

static const struct brbe_field entry_flags[] = {
	{ "mispred", BITS(0, 0), "mispredicted", {} },
	{ "predicted", BITS(1, 1), "predicted", {} },
	{ "in_tx", BITS(2, 2), "in a transaction", {} },
	{ "abort", BITS(3, 3), "transaction abort", {} },
	{ "cycles", BITS(19, 4), "cycles; 0 is unknown", {} },
	{ "type", BITS(23, 20), "PERF_BR_*; 15 defers to new_type", {} },
	{ "spec",
	  BITS(25, 24),
	  "speculation",
	  { "unknown", "wrong path", "none, right path", "right path" } },
	{ "new_type", BITS(29, 26), "PERF_BR_NEW_*", {} },
	{ "priv", BITS(32, 30), "PERF_BR_PRIV_*", {} },
	{ "not_taken", BITS(33, 33), "not taken", {} },
	{},
};

const struct brbe_register brbe_registers[] = {
	{ "BRBINF_EL1", brbinf, BRBE_LAYOUT_RECORD },
	{ "BRBINFINJ_EL1", brbinf, BRBE_LAYOUT_RECORD },
	{ "BRBSRC_EL1", address, BRBE_LAYOUT_PLAIN },
	{ "BRBSRCINJ_EL1", address, BRBE_LAYOUT_PLAIN },
	{ "BRBTGT_EL1", address, BRBE_LAYOUT_PLAIN },
	{ "BRBTGTINJ_EL1", address, BRBE_LAYOUT_PLAIN },
	{ "BRBCR_EL1", brbcr_el1, BRBE_LAYOUT_PLAIN },
	{ "BRBCR_EL12", brbcr_el1, BRBE_LAYOUT_PLAIN },
	{ "BRBCR_EL2", brbcr_el2, BRBE_LAYOUT_PLAIN },
	{ "BRBFCR_EL1", brbfcr, BRBE_LAYOUT_PLAIN },
	{ "BRBIDR0_EL1", brbidr0, BRBE_LAYOUT_PLAIN },
	{ "BRBTS_EL1", brbts, BRBE_LAYOUT_PLAIN },
	{ "ID_AA64DFR0_EL1", dfr0, BRBE_LAYOUT_PLAIN },
	{ "flags", entry_flags, BRBE_LAYOUT_ENTRY },
	{},
};

const struct brbe_register *brbe_register__find(const char *name)
{
	for (const struct brbe_register *reg = brbe_registers; reg->name; reg++) {
		const char *level = strstr(reg->name, "_EL"), *rest;
		size_t stem = level ? (size_t)(level - reg->name) : strlen(reg->name);

		if (strncasecmp(name, reg->name, stem) != 0)
			continue;
		rest = name + stem + strspn(name + stem, "0123456789");
		if (!*rest || !strcasecmp(rest, reg->name + stem))
			return reg;
	}
	return NULL;
}
