/* SPDX-License-Identifier: GPL-2.0 */
/* Counts a recording's branches into edges, on several threads. The sums do not depend on them. */
#ifndef BRBE_FLOW_COUNT_H
#define BRBE_FLOW_COUNT_H

#include "util/flow/edges.h"
#include "util/flow/session.h"

/* Applies the filter's sample terms. Its branch terms are for whoever reads the edges. */
struct brbe_err *edges__count(struct edges *edges, struct input *input);
/* The same for every input of the session. One without branch stacks is an error. */
struct brbe_err *edges__count_all(struct edges *edges, struct session *session);
/* An error if no event of the recording shows which code ran between its records. */
struct brbe_err *recording__need_paths(const struct recording *rec);

#endif
