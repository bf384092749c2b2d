/* SPDX-License-Identifier: GPL-2.0 */
/* The edges, sorted out by the named functions that they touch. */
#ifndef BRBE_FLOW_ROUTINES_H
#define BRBE_FLOW_ROUTINES_H

#include "util/flow/coverage.h"
#include "util/flow/session.h"

struct routine {
	struct symbol *key;
	const struct spot *spot;	/* some spot in it */
	u64 nr_records;			/* with their source in it */
	u64 nr_of_kind[NR_EVIDENCES];	/* the same, and plain samples that are not used */
	VEC(const struct edge *) edges; /* that leave it, enter it, or whose run starts in it */
};

struct routines {
	const struct edges *edges; /* not owned */
	struct session *session;
	struct hash all;   /* of struct routine, hottest first */
	struct hash *seen; /* see routines__observe(); NULL if all edges are of branch stacks */
};

/* The offset at which the run before the edge began, or EDGE_FAR_START or more if there is none. */
static inline u64 edge__run_start(const struct edge *edge)
{
	const struct edge_key *key = &edge->key;

	if (key->start >= EDGE_FAR_START)
		return key->start;
	if (!key->from_object && !key->from)
		return EDGE_NO_START;
	return key->kind.arm64 ? key->start & ~EDGE_RESUMED : key->start;
}

void routines__init(struct routines *routines, const struct edges *edges, struct session *session);
void routines__exit(struct routines *routines);
/* What to infer a binary's counts from, made when first needed. NULL if nothing is inferred. */
const struct coverage *routines__observe(const struct routines *routines, struct binary *binary);
/* By its name as it is shown or as it is linked, in a binary that the filter takes. */
bool routine__is_named(const struct routine *routine, const struct session *session,
		       const char *name);
/* The hottest of that name. The error suggests names that are like it. */
struct brbe_err *routines__find(const struct routines *routines, const char *name,
				const struct routine **ret);

#endif
