/* SPDX-License-Identifier: GPL-2.0 */
/* How often each instruction of one binary ran, and which functions it called, from the edges. */
#ifndef BRBE_FLOW_COVERAGE_H
#define BRBE_FLOW_COVERAGE_H

#include "util/flow/edges.h"
#include "util/flow/session.h"

/* From vaddr up to the next step, each instruction has this weight. */
struct step {
	u64 vaddr;
	u64 weight;
};

struct call {
	u64 from, to; /* from is 0 if the caller is outside the binary */
	u64 weight;
};

enum range_fault {
	RANGE_BACKWARDS,
	RANGE_OUTSIDE,	      /* it starts in another mapping, or is not in the binary's code */
	RANGE_CROSSES_BRANCH, /* one that is always taken, and so would have been recorded */
	NR_RANGE_FAULTS,
};

/* Counts are of records. */
struct coverage {
	struct binary *binary;
	VEC(struct step) steps; /* by address */
	VEC(struct call) calls; /* branches that may enter a function, by their ends */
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
u64 coverage__nr_rejected(const struct coverage *coverage);
/* Whether the object is the binary's, or another copy of the same build. */
bool binary__is_object(const struct binary *binary, const struct session *session,
		       const struct object *object);

#endif
