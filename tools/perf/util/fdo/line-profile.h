/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counts by function, inline stack and source line: what AutoFDO gives a compiler.
 *
 * Weights are in WEIGHT_ONE. All lists are in an order that depends on their content alone.
 */
#ifndef BRBE_FDO_LINE_PROFILE_H
#define BRBE_FDO_LINE_PROFILE_H

#include "util/flow/coverage.h"

/* A line, counted from that of its function's declaration. */
struct line_id {
	u32 offset, discriminator;
};

struct line_target {
	const char *callee;
	u64 weight;
};

struct line_count {
	struct line_id id;
	u64 weight;			 /* the greatest of its instructions */
	VEC(struct line_target) targets; /* heaviest first */
};

/* A function, or one inlined copy of it. */
struct instance {
	const char *name;
	struct instance *caller; /* NULL for a function */
	struct line_id site;	 /* in the caller */
	u64 total; /* count times bytes, over its code and all that is inlined in it */
	u64 head;  /* the weight of calls to it */
	VEC(struct line_count *) lines;
	VEC(struct instance *) inlined;
};

struct line_profile {
	VEC(struct instance *) functions; /* largest total first */
	bool flow_sensitive; /* discriminators are whole, as the binary was built for that */
	u64 nr_run, nr_run_with_lines; /* instructions, each as often as it ran */
	struct hash instances, lines;
	struct arena memory;
};

/* The binary must have DWARF. Applies the filter's --symbol to the functions. */
void line_profile__init(struct line_profile *profile, const struct coverage *coverage,
			struct session *session);
void line_profile__exit(struct line_profile *profile);

#endif
