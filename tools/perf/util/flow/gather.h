/* SPDX-License-Identifier: GPL-2.0 */
/* Feeds a merger from files, one at a time, so that memory does not grow with their number. */
#ifndef BRBE_FLOW_GATHER_H
#define BRBE_FLOW_GATHER_H

#include "util/flow/merger.h"
#include "util/flow/roster.h"
#include "util/flow/session.h"

/*
 * An input that is damaged or cannot be read is named and skipped whole, unless the options are
 * strict. It is an error if none is left.
 */
struct brbe_err *merger__gather(struct merger *merger, const struct roster *roster,
				const struct session_opts *opts, size_t *ret_nr_skipped);

#endif
