/* SPDX-License-Identifier: GPL-2.0 */
/* One function's basic blocks, and how often control went from each to the next. */
#ifndef BRBE_FLOW_CFG_H
#define BRBE_FLOW_CFG_H

#include "util/flow/routines.h"

#define CFG_OUTSIDE (-1)

struct cfg_insn {
	u64 vaddr;
	struct insn insn;
	u32 block;
};

/* A call or a system call ends a block, since it need not come back. */
struct cfg_block {
	u64 vaddr;
	u32 first, last; /* instructions */
	u64 count;
	u64 taken, mispredicted; /* the records of its last instruction */
	double taken_share;	 /* from 0 to 1; negative unless it ends in a condition that ran */
	double cycles;		 /* of one pass; 0 if unknown */
	u32 loop_depth;
};

enum arc_kind {
	ARC_FALL,
	ARC_BRANCH,
	ARC_START, /* exact recordings: a run whose beginning has no record */
	ARC_END,   /* and one whose end has none */
};

struct arc {
	struct {
		s32 from, to;	   /* blocks, or CFG_OUTSIDE. Calls and returns always go outside */
		u32 kind;	   /* enum arc_kind */
		u32 type;	   /* enum branch_type */
		const char *other; /* the function outside, or NULL */
	} key;
	u64 count, mispredicted;
	/* The part that can be set against fall-throughs: a sample's oldest record has no run. */
	u64 paired;
	bool back; /* it closes a loop */
};

struct cfg {
	const struct routine *routine;
	struct binary *binary;
	u64 start, end;
	VEC(struct cfg_insn) insns;
	VEC(struct cfg_block) blocks;
	struct hash arcs; /* by their source, then hottest first */
	enum evidence evidence;
	bool exact;
	u64 nr_records;	 /* with their source in it */
	u64 nr_unused;	 /* such records of another kind of evidence */
	u64 nr_rejected; /* runs that this code cannot have made */
};

/* The edges must have EDGE_RANGES. Start from a zeroed cfg, and call cfg__exit() in any case. */
struct brbe_err *cfg__init(struct cfg *cfg, const struct routines *routines,
			   const struct routine *routine);
void cfg__exit(struct cfg *cfg);

/* For what builds it. Instructions come in order, and one that leads starts a block. */
void cfg__add_to_block(struct cfg *cfg, u32 insn, bool leads);
void cfg__add_arc(struct cfg *cfg, struct arc arc);
/* From the block on into the next. */
void cfg__add_fall(struct cfg *cfg, s32 block, u64 count);

/* NULL unless an instruction of the function starts there. */
const struct cfg_insn *cfg__insn_at(const struct cfg *cfg, u64 vaddr);
/* The place of an address in the function's binary. */
struct place cfg__place(const struct cfg *cfg, u64 vaddr);
/* The block whose call or system call the arc comes back from, or CFG_OUTSIDE. */
s32 cfg__resumed_block(const struct cfg *cfg, const struct arc *arc);

static inline const struct cfg_insn *cfg__ending(const struct cfg *cfg, size_t block)
{
	return &cfg->insns.items[cfg->blocks.items[block].last];
}

#endif
