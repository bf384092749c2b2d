/* SPDX-License-Identifier: GPL-2.0 */
/* What a session's recordings hold, and whether that is good enough for a profile. */
#ifndef BRBE_FDO_OVERVIEW_H
#define BRBE_FDO_OVERVIEW_H

#include "util/flow/shares.h"
#include "util/perfdata/spe.h"

struct event_summary {
	const char *name;
	const char *pmu;   /* or NULL */
	u64 branch_filter; /* attr.branch_sample_type */
	bool has_branches;
	u64 nr_samples, period_sum;
};

struct spe_summary {
	const char *pmu;
	struct spe_unit unit; /* its event is gone */
};

struct overview {
	struct session *session;
	struct features features; /* the first recording's strings */
	VEC(struct event_summary) events;
	const char *trace;	   /* see recording__trace_name() */
	unsigned int spe_metadata; /* its version, or 0 */
	VEC(struct spe_summary) spe;
	struct shares shares;
	u64 nr_samples, nr_lost, max_depth;
	u64 first_time, last_time;
	bool pipe_mode, compressed;
	struct brbe_err *unfit;	   /* why no good profile can be made, or NULL */
	const struct object *best; /* the hottest object that can have a profile, or NULL */
};

/* Reads every input. Call overview__exit() whatever the result. */
struct brbe_err *overview__init(struct overview *overview, struct session *session);
void overview__exit(struct overview *overview);
/* What there is of the object on this machine: "lines", "symbols", "stripped" or "missing". */
const char *overview__status(const struct overview *overview, const struct object *object);

#endif
