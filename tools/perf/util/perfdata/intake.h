/* SPDX-License-Identifier: GPL-2.0 */
/* Opens an input in any of the forms that people keep, and gives it as a plain perf.data. */
#ifndef BRBE_PERFDATA_INTAKE_H
#define BRBE_PERFDATA_INTAKE_H

#include "util/perfdata/recording.h"

/* The first 8 bytes of a .brbe file, which util/flow reads. */
#define AGGREGATE_MAGIC "PERFBRBE"

/*
 * Sets rec->source, and what form it has. What is in no known form is left as it is, for the reader
 * of the header to refuse. The first damage that can be passed over goes to *damage.
 */
struct brbe_err *intake__open(struct recording *rec, const char *path, struct brbe_err **damage);

#endif
