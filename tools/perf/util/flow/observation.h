/* SPDX-License-Identifier: GPL-2.0 */
/* What the edges show of one binary, before anything is inferred. */
#ifndef BRBE_FLOW_OBSERVATION_H
#define BRBE_FLOW_OBSERVATION_H

#include "util/flow/coverage.h"
#include "util/flow/session.h"

/*
 * The edges must have EDGE_RANGES, and the binary AArch64 or x86 code. Every recorded object that
 * is this binary counts, under whatever path. Of several kinds of evidence it takes the branches
 * that the binary has most of, and plain samples only if the edges have no branch at all.
 */
void coverage__observe(struct coverage *coverage, const struct edges *edges,
		       struct session *session, struct binary *binary);
/* Whether the object is the binary's, or another copy of the same build. */
bool binary__is_object(const struct binary *binary, const struct session *session,
		       const struct object *object);

/*
 * Intel's LBR can give its newest entry twice. That shows, unless the branch closes a tight loop.
 * from is the edge's source in the binary.
 */
bool edge__is_repeated(const struct edge *edge, const struct binary *binary, u64 from);

/* Such a branch ends an exception, even if it has no type and the kernel's code is not at hand. */
static inline bool branch__leaves_kernel(const struct branch *branch)
{
	return place__in_kernel(branch->from) && branch->to.object && !place__in_kernel(branch->to);
}

#endif
