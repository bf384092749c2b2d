/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This parses a sample record up to its user registers. The call chain and the branch records,
 * which perf calls entries, are not copied, so a sample is valid only as long as its record's
 * bytes.
 */
#ifndef BRBE_PERFDATA_SAMPLE_H
#define BRBE_PERFDATA_SAMPLE_H

#include "util/brbe-decoder/brbe-decoder.h"
#include "util/perfdata/events.h"

/* In an entry's flags, after priv. Only SPE records branches that fell through. */
#define BRANCH_FLAG_NOT_TAKEN BIT(33)

#define LINK_REGISTER BIT(30) /* in sample_regs_user */

/* A core that freezes its buffer late may record this many branches of the PMU's interrupt. */
#define BRBE_LATE_FREEZE_MAX 8

#define SAMPLE_ENTRIES_MAX (UINT16_MAX / BRANCH_ENTRY_SIZE)
/* In bytes. A loop over entries that prefetches this far ahead does not wait for memory. */
#define READ_AHEAD 2048

/* Fields that the event does not sample are 0; pid and tid are then -1. */
struct sample {
	struct event *event;
	u64 offset; /* of the record in its source */
	u64 ip, time, addr, period;
	s32 pid, tid;
	u64 nr_entries;
	const u8 *entries; /* newest first, inside the record */
	const u8 *raw;	   /* a tracepoint's data, inside the record; or NULL */
	u32 raw_size;
	/* These three are read only beside a branch stack. */
	u32 chain_size;	   /* in words, with perf's markers */
	const u8 *chain;   /* innermost first, inside the record */
	u64 link_register; /* user register 30, which is X30 on AArch64; or 0 */
};

/* Returns NULL, or what is wrong with the record. */
const char *sample__parse(const struct events *events, const struct record *record,
			  struct sample *ret);
/* Drops the entries of speculative branches. If there are any, the others are copied to room. */
void sample__drop_wrong_paths(struct sample *sample, struct brbe_entry *room);

static inline struct brbe_entry sample__entry(const struct sample *sample, u64 index)
{
	const u8 *p = sample->entries + index * BRANCH_ENTRY_SIZE;

	return (struct brbe_entry){ load_u64(p), load_u64(p + 8), load_u64(p + 16) };
}

/*
 * A chain has a part for the kernel and one for user code. Each begins with a marker and the
 * address at which that code was stopped, and goes on with return addresses.
 */
static inline u64 sample__chain_word(const struct sample *sample, u32 index)
{
	return load_u64(sample->chain + index * sizeof(u64));
}

static inline bool chain_word__is_marker(u64 word)
{
	return word >= (u64)PERF_CONTEXT_MAX;
}

static inline bool sample__has(const struct sample *sample, u64 field)
{
	return sample->event->attr.sample_type & field;
}

static inline bool brbe_entry__is_padding(const struct brbe_entry *entry)
{
	return !(entry->from | entry->to);
}

#endif
