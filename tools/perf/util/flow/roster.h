/* SPDX-License-Identifier: GPL-2.0 */
/* The files that a merge takes, from arguments, folders and lists. A zeroed roster is empty. */
#ifndef BRBE_FLOW_ROSTER_H
#define BRBE_FLOW_ROSTER_H

#include "util/base/err.h"
#include "util/base/vec.h"

#define ROSTER_WEIGHT_MAX 1000000000

struct roster_entry {
	char *path;
	u64 weight;
};

struct roster {
	const char *output; /* not owned; it is passed over in folders */
	VEC(struct roster_entry) all;
	bool took_stdin;
};

/* A file, a folder of them, or "-": standard input, be it a list or an input itself. */
struct brbe_err *roster__add(struct roster *roster, const char *path, u64 weight);
/* "WEIGHT,PATH" */
struct brbe_err *roster__add_weighted(struct roster *roster, const char *text);
/* Reads standard input: on each line a path, or a weight, a tab and a path. */
struct brbe_err *roster__add_list(struct roster *roster, u64 weight);
void roster__exit(struct roster *roster);

#endif
