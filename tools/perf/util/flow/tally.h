/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One thread's counts of raw branch entries: the hot loop.
 *
 * Nothing is resolved here. The table is bounded; when it is full, its owner moves the slots
 * into the edges and clears it.
 */
#ifndef BRBE_FLOW_TALLY_H
#define BRBE_FLOW_TALLY_H

#include "util/perfdata/sample.h"

#define TALLY_OPEN BIT(1)	 /* in a tag: a range with no branch at its end */
#define TALLY_WEIGHT_ONE BIT(28) /* leaves room for 2^36 entries in one slot */
#define TALLY_KIND_MASK (BRANCH_KIND_MASK | BRANCH_FLAG_NOT_TAKEN)
#define TALLY_CONTEXT_SHIFT 34
/* In a start: the older entry has no target. If it is an exception, the rest is its source. */
#define TALLY_NO_TARGET 1ULL

/* One cache line. */
struct tally_slot {
	u64 from, to;
	u64 start; /* the older entry's target, or 0 */
	u64 tag;   /* the context, and the kind bits of the flags; 0 if the slot is free */
	u64 count, weight, cycles, mispredicted;
};

struct tally {
	struct tally_slot *slots;
	unsigned int bits; /* there are 2^bits slots */
	u32 *used;	   /* slot numbers, in the order of first use */
	size_t nr_used;
};

#define TALLY_BITS_MIN 14 /* holds any one sample */

void tally__init(struct tally *tally, unsigned int bits);
void tally__exit(struct tally *tally);
void tally__clear(struct tally *tally);

/* A quarter full at most: a second probe costs a mispredicted branch. */
static inline bool tally__has_room(const struct tally *tally, const struct sample *sample)
{
	return tally->nr_used + sample->nr_entries < BIT(tally->bits) / 4;
}

/* 1 / (the mean cycles of the sample's entries), in fixed point. 0 if none has cycles. */
u64 tally__weight(const struct sample *sample);
/*
 * The context is a number of the caller's. There is a weight for each entry, or one for all.
 * With ranges, entries are told apart by start too, and start is the oldest one's.
 */
void tally__add(struct tally *tally, const struct sample *sample, u64 context, const u64 *weights,
		bool each, bool ranges, u64 start);
/* Counts a range that ends at no branch. start may be 0. */
void tally__add_open(struct tally *tally, u64 ip, u64 start, u64 context);

#endif
