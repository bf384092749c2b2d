/* SPDX-License-Identifier: GPL-2.0 */
/* How often each instruction of one binary ran, and where it branched to, from the edges. */
#ifndef BRBE_FLOW_COVERAGE_H
#define BRBE_FLOW_COVERAGE_H

#include "util/flow/edges.h"
#include "util/flow/session.h"

/* From vaddr up to the next step, each instruction has this weight. */
struct step {
	u64 vaddr;
	u64 weight;
};

/* A taken branch. Exceptions and their returns are none. */
struct jump {
	u64 from, to;	      /* 0 for an end outside the binary */
	struct place outside; /* the target, if to is 0 */
	enum branch_type type;
	u64 weight, missed;
};

enum range_fault {
	RANGE_BACKWARDS,
	RANGE_OUTSIDE,	      /* it starts in another mapping, or is not in the binary's code */
	RANGE_CROSSES_BRANCH, /* one that is always taken, and so would have been recorded */
	RANGE_LEAVES_FUNCTION,
	RANGE_LACKS_END, /* a half record hides one */
	NR_RANGE_FAULTS,
};

/* Counts are of records. */
struct coverage {
	struct binary *binary;
	struct spans patches;	/* code that the kernel has rewritten */
	VEC(struct step) steps; /* by address */
	VEC(struct step) falls; /* the same for going on to the next instruction without a branch */
	VEC(struct jump) jumps; /* by source, then by target */
	u64 nr_records;		/* with their source in the binary */
	u64 nr_foreign;		/* of those, the ones that the instruction there cannot have made */
	u64 nr_ranges, nr_rejected[NR_RANGE_FAULTS];
};

/*
 * The edges must have EDGE_RANGES, and the binary AArch64 code. Every recorded object that is
 * this binary counts, under whatever path.
 */
void coverage__init(struct coverage *coverage, const struct edges *edges, struct session *session,
		    struct binary *binary);
void coverage__exit(struct coverage *coverage);
u64 coverage__weight(const struct coverage *coverage, u64 vaddr);
/* The weight with which the instruction was followed by the next in memory, without a branch. */
u64 coverage__fall(const struct coverage *coverage, u64 vaddr);
/* For coverage__for_each_jump(). NULL at the end. */
const struct jump *coverage__jump_from(const struct coverage *coverage, u64 start, u64 end);
const struct jump *coverage__next_jump(const struct coverage *coverage, const struct jump *jump,
				       u64 end);
u64 coverage__nr_rejected(const struct coverage *coverage);

/* Over the jumps with their source in [start, end). */
#define coverage__for_each_jump(jump, coverage, start, end)                             \
	for (const struct jump *jump = coverage__jump_from(coverage, start, end); jump; \
	     jump = coverage__next_jump(coverage, jump, end))

/* Whether the object is the binary's, or another copy of the same build. */
bool binary__is_object(const struct binary *binary, const struct session *session,
		       const struct object *object);

#endif
