/* SPDX-License-Identifier: GPL-2.0 */
/* Unpacks the zstd records of 'perf record -z'. */
#ifndef BRBE_PERFDATA_INFLATE_H
#define BRBE_PERFDATA_INFLATE_H

#include "util/perfdata/records.h"

static inline bool record__is_compressed(const struct record *record)
{
	return record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2;
}

/*
 * Replaces the source with a temporary file that has the same bytes up to start, and then the
 * records of [start, end) unpacked. Damage ends the copy, and goes into *damage if that is unset.
 */
struct brbe_err *inflate__source(struct source *source, u64 start, u64 end,
				 struct brbe_err **damage);
/* Likewise, but writes only the whole records from start to end, and leaves the source alone. */
struct brbe_err *inflate__append(struct out *spool, const struct source *source, u64 start, u64 end,
				 struct brbe_err **damage);

#endif
