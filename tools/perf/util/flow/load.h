/* SPDX-License-Identifier: GPL-2.0 */
/* Adds all inputs of a session to its edges. */
#ifndef BRBE_FLOW_LOAD_H
#define BRBE_FLOW_LOAD_H

#include "util/flow/edges.h"
#include "util/flow/session.h"

/* An input without branch stacks is an error. */
struct brbe_err *edges__count_all(struct edges *edges, struct session *session);
/* An error if no event of the recording shows which code ran between its records. */
struct brbe_err *recording__need_paths(const struct recording *rec);

#endif
