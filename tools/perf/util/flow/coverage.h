/* SPDX-License-Identifier: GPL-2.0 */
/* How often each instruction of one binary ran, and where it branched to. */
#ifndef BRBE_FLOW_COVERAGE_H
#define BRBE_FLOW_COVERAGE_H

#include "util/flow/branch-type.h"
#include "util/flow/evidence.h"
#include "util/symbols/code.h"

/* From vaddr up to the next step, each instruction has this weight. */
struct step {
	u64 vaddr;
	u64 weight;
};

/* A VEC with a name. */
struct steps {
	struct step *items;
	size_t nr, room;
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
	enum evidence evidence;
	struct spans patches;	/* code that the kernel has rewritten */
	struct steps steps;	/* by address */
	struct steps falls;	/* the same for going on to the next instruction without a branch */
	VEC(struct jump) jumps; /* by source, then by target */

	/* What inference starts from. These stay as they were observed. */
	struct steps marks;    /* plain samples, or branches not taken: the sum up to vaddr */
	struct steps landings; /* the same for the previous targets that led straight to a sample */
	VEC(struct jump) arrivals; /* the jumps, by target */

	u64 nr_everywhere; /* of its kind of evidence, in any binary or none */
	u64 nr_records;	   /* with their source in the binary */
	u64 nr_foreign;	   /* of those, the ones that the instruction there cannot have made */
	u64 nr_ranges, nr_rejected[NR_RANGE_FAULTS];
	u64 nr_unused[NR_EVIDENCES]; /* records of the other kinds */
};

/* The instructions in [first, end) ran, and those before last fell through. */
void coverage__add_run(struct coverage *coverage, u64 first, u64 last, u64 end, u64 weight);
/* Those in [first, end) fell through. */
void coverage__add_fall(struct coverage *coverage, u64 first, u64 end, u64 weight);
/* Call once, between the adding of runs, marks and jumps, and the first question. */
void coverage__seal(struct coverage *coverage);
/* Call after adding jumps to a sealed coverage. */
void coverage__sum_jumps(struct coverage *coverage);
/* Moves the steps, falls and jumps of other in place of its own. */
void coverage__take_counts(struct coverage *coverage, struct coverage *other);
void coverage__exit(struct coverage *coverage);

/* For qsort(): by source, then by target. */
int jump__compare(const void *left, const void *right);

u64 coverage__weight(const struct coverage *coverage, u64 vaddr);
/* The weight with which the instruction was followed by the next in memory, without a branch. */
u64 coverage__fall(const struct coverage *coverage, u64 vaddr);
/* The weight of the marks in [start, end). */
u64 coverage__marks(const struct coverage *coverage, u64 start, u64 end);
u64 coverage__landings(const struct coverage *coverage, u64 vaddr);
/* The index of the first arrival at or after the address. */
size_t coverage__first_arrival(const struct coverage *coverage, u64 vaddr);
/* For coverage__for_each_jump(). NULL at the end. */
const struct jump *coverage__jump_from(const struct coverage *coverage, u64 start, u64 end);
const struct jump *coverage__next_jump(const struct coverage *coverage, const struct jump *jump,
				       u64 end);
u64 coverage__nr_rejected(const struct coverage *coverage);

/* Over the jumps with their source in [start, end). */
#define coverage__for_each_jump(jump, coverage, start, end)                             \
	for (const struct jump *jump = coverage__jump_from(coverage, start, end); jump; \
	     jump = coverage__next_jump(coverage, jump, end))

#endif
