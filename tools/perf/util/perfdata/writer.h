/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a perf.data in file mode, with one event. The file appears when it is whole. */
#ifndef BRBE_PERFDATA_WRITER_H
#define BRBE_PERFDATA_WRITER_H

#include "util/base/outfile.h"
#include "util/perfdata/format.h"

struct writer;

/* The writer keeps the pointers. */
struct writer_opts {
	struct perf_event_attr attr;
	const char *event_name;
	const char *arch, *cpu;
	char *const *command; /* ends with NULL */
};

struct writer_totals {
	u64 nr_samples, nr_entries, nr_bytes;
};

struct brbe_err *writer__open(const char *path, const struct writer_opts *opts,
			      struct writer **ret);
/* Takes whole records, in the order of their times. False once writing has failed. */
bool writer__add(struct writer *writer, const void *records, size_t size);
/* A file that had the name becomes NAME.old, as with perf record. */
struct brbe_err *writer__commit(struct writer *writer, struct writer_totals *ret);
void writer__free(struct writer *writer);
DEFINE_CLEANUP(struct writer, writer__free)

#endif
