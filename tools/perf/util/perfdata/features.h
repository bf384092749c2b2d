/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording's optional sections say about the machine and the binaries. */
#ifndef BRBE_PERFDATA_FEATURES_H
#define BRBE_PERFDATA_FEATURES_H

#include "util/base/build-id.h"
#include "util/perfdata/events.h"

/* Strings are NULL if absent, and belong to the events' string pool. */
struct features {
	const char *arch, *hostname, *os_release, *perf_version, *cpu, *cpu_id, *command;
	struct hash build_ids; /* by path */
	struct build_id kernel_build_id;
	int kernel_el; /* 1 or 2, or 0 unless the driver has said */
	u8 *tracing;   /* the tracepoints' formats, or NULL */
	size_t tracing_size;
};

void features__init(struct features *features);
void features__exit(struct features *features);
/* Whether features__parse() has a use for the section. */
bool feature__is_read(u64 id);
/* Takes what is whole. A section can also give the events their names. */
void features__parse(struct features *features, struct events *events, u64 id, struct cursor cur);
void features__add_build_id(struct features *features, struct events *events,
			    const struct record *record);
/* path comes from the events' string pool. */
struct build_id features__build_id(const struct features *features, const char *path);

#endif
