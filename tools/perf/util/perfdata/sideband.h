/* SPDX-License-Identifier: GPL-2.0 */
/* The records that say what is mapped where, and which task is which. */
#ifndef BRBE_PERFDATA_SIDEBAND_H
#define BRBE_PERFDATA_SIDEBAND_H

#include "util/base/build-id.h"
#include "util/perfdata/events.h"

struct sideband {
	u32 type; /* PERF_RECORD_MMAP, _MMAP2, _COMM or _FORK */
	u16 misc;
	u64 offset; /* of the record in its source */
	u64 time;   /* 0 if it has none */
	s32 pid, tid;
	s32 id_pid, id_tid; /* of the task that caused it; 0 if perf made it up */
	const char *name;   /* the path or the command's name */
	union {
		struct {
			s32 pid, tid;
		} parent;
		struct {
			u64 start, len, file_off;
			u32 major, minor;
			u64 inode, generation;
			u32 prot, flags;
			struct build_id build_id;
		} map;
	};
};

/* What the kernel's records other than samples end in. Ids that are absent are -1, a time 0. */
struct trailer {
	bool has_task;
	s32 pid, tid, cpu;
	u64 time;
};

bool record__is_sideband(const struct record *record);
struct trailer record__trailer(const struct events *events, const struct record *record);
/* Names go into the events' string pool. False if the record is cut short. */
bool sideband__parse(const struct events *events, const struct record *record,
		     struct sideband *ret);

static inline bool sideband__is_map(const struct sideband *side)
{
	return side->type == PERF_RECORD_MMAP || side->type == PERF_RECORD_MMAP2;
}

#endif
