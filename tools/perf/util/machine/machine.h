/* SPDX-License-Identifier: GPL-2.0 */
/* The processes of one recording over time. Once built, any thread may ask it. */
#ifndef BRBE_MACHINE_MACHINE_H
#define BRBE_MACHINE_MACHINE_H

#include "util/machine/space.h"
#include "util/perfdata/recording.h"

struct machine {
	const struct recording *rec;
	struct objects *objects; /* not owned */
	const struct space *kernel;
	struct hash spaces; /* by pid */
	struct hash comms;  /* by tid */
	struct hash paths;  /* only while it is built */
	struct arena memory;
};

struct machine *machine__new(const struct recording *rec, struct objects *objects);
void machine__free(struct machine *machine);

/* The process's mappings, and the thread's name or NULL, when the sample was taken. */
const struct space *machine__space(const struct machine *machine, const struct sample *sample);
const char *machine__comm(const struct machine *machine, const struct sample *sample);
/* Looks in the process, then in the kernel. */
struct place machine__locate(const struct machine *machine, const struct space *space, u64 addr);

#endif
