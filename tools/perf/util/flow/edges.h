/* SPDX-License-Identifier: GPL-2.0 */
/* The distinct branches of a session, by object and offset, with their counts. */
#ifndef BRBE_FLOW_EDGES_H
#define BRBE_FLOW_EDGES_H

#include "util/flow/branch.h"

/* What edges are told apart by, besides their ends and their kind. Each costs memory. */
enum edge_detail {
	EDGE_ADDRESSES = 1 << 0,
	EDGE_PID = 1 << 1,
	EDGE_TID = 1 << 2,
	EDGE_COMM = 1 << 3,
	EDGE_EVENT = 1 << 4,
	/* Where the straight run before the branch began. Leaves out events that cannot tell. */
	EDGE_RANGES = 1 << 5,
	/* Only the events with branch stacks that EDGE_RANGES leaves out. */
	EDGE_PATHLESS = 1 << 6,
	/* Each sample of an event__has_points() is an open edge from its ip, without a start. */
	EDGE_POINTS = 1 << 7,
};

/* Weights are fixed-point numbers, so that their sums do not depend on the order. */
#define WEIGHT_ONE (1ULL << 16)

/* A start is an offset if it is below all three. */
#define EDGE_NO_START U64_MAX	      /* there is no older record */
#define EDGE_LOST_START (U64_MAX - 1) /* it has no target */
#define EDGE_FAR_START (U64_MAX - 2)  /* its target is in another mapping */
/* In an AArch64 start: the older record is an exception that left here. No return is recorded. */
#define EDGE_RESUMED 1ULL

struct edge_key {
	u64 from, to; /* offsets */
	u64 start; /* the older record's target, as an offset in from's object, or else in to's */
	u32 from_object, to_object;
	u32 label : 31;
	u32 open : 1; /* no branch: a point, or a range that ends at an exact sample */
	struct branch_kind kind;
};

struct edge {
	struct edge_key key;
	u64 count;
	u64 weight; /* the count without sampling bias, in WEIGHT_ONE */
	u64 cycles, mispredicted;
	u64 pending; /* weight that is not scaled yet */
};

/* What few edges differ in. An address is its offset plus the bias. */
struct edge_label {
	struct origin origin;
	u64 from_bias, to_bias;
};

struct edges {
	unsigned int details; /* enum edge_detail */
	struct hash table;    /* of struct edge, in an order that varies from run to run */
	struct hash labels;
	u64 nr_samples, nr_branches;
};

void edges__init(struct edges *edges, unsigned int details);
void edges__exit(struct edges *edges);
u32 edges__label(struct edges *edges, const struct edge_label *label);
/* The addresses are valid with EDGE_ADDRESSES only. */
struct branch edges__branch(const struct edges *edges, const struct objects *objects,
			    const struct edge *edge);

/* A weight as a count. What was seen at all counts at least once. */
static inline u64 weight__round(u64 weight)
{
	return MAX((weight + WEIGHT_ONE / 2) / WEIGHT_ONE, (u64)(weight != 0));
}

#endif
