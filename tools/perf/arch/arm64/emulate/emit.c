// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/emulate/emit.h"

#include <limits.h>
#include <sys/mman.h>

#define COMM_MAX 15

struct draft {
	size_t nr;
	u64 words[PATH_MAX / 8 + 16];
};

static void add(struct draft *draft, u64 word)
{
	draft->words[draft->nr++] = word;
}

static void add_pair(struct draft *draft, u32 low, u32 high)
{
	add(draft, (u64)high << 32 | low);
}

static void add_bytes(struct draft *draft, const void *bytes, size_t len, size_t padded)
{
	memset(draft->words + draft->nr, 0, padded);
	memcpy(draft->words + draft->nr, bytes, len);
	draft->nr += padded / 8;
}

static void add_string(struct draft *draft, const char *text, size_t max)
{
	size_t len = strnlen(text, max);

	add_bytes(draft, text, len, ALIGN_UP(len + 1, 8));
}

static void begin(struct draft *draft, u32 type, u16 misc)
{
	draft->nr = 0;
	add_pair(draft, type, misc);
}

static void send(struct ring *ring, struct draft *draft, size_t time_word)
{
	draft->words[0] |= (u64)draft->nr * 8 << 48;
	ring__put(ring, draft->words, draft->nr * 8, &draft->words[time_word]);
}

static void send_with_id(struct ring *ring, struct draft *draft, struct task_id task)
{
	add_pair(draft, task.pid, task.tid);
	add(draft, 0);
	send(ring, draft, draft->nr - 1);
}

void emit__sample(struct ring *ring, struct task_id task, u64 ip, u64 period,
		  const struct brbe_buffer *buffer, u64 filter)
{
	const u64 unwanted = filter & PERF_SAMPLE_BRANCH_NO_FLAGS ? BRANCH_FLAG_PREDICTED : 0;
	const unsigned int nr = MIN(buffer->nr_valid, BRBE_RECORDS_MAX);
	struct draft draft;

	begin(&draft, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
	add(&draft, ip);
	add_pair(&draft, task.pid, task.tid);
	add(&draft, 0);
	add(&draft, period);
	add(&draft, nr);
	if (filter & PERF_SAMPLE_BRANCH_HW_INDEX)
		add(&draft, 0);
	for (unsigned int i = 0; i < nr; i++) {
		struct brbe_record record = brbe_buffer__read(buffer, i);
		struct brbe_entry entry = {};

		brbe_record__to_entry(&record, &(struct brbe_kernel){}, &entry);
		add(&draft, entry.from);
		add(&draft, entry.to);
		add(&draft, entry.flags & ~unwanted);
	}
	send(ring, &draft, 3);
}

void emit__mapping(struct ring *ring, struct task_id task, const struct code_mapping *mapping)
{
	const struct build_id *id = &mapping->build_id;
	u8 identity[4 + BUILD_ID_MAX] = { id->size };
	struct draft draft;

	memcpy(identity + 4, id->bytes, BUILD_ID_MAX);
	begin(&draft, PERF_RECORD_MMAP2,
	      PERF_RECORD_MISC_USER | (id->size ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0));
	add_pair(&draft, task.pid, task.tid);
	add(&draft, mapping->start);
	add(&draft, mapping->end - mapping->start);
	add(&draft, mapping->file_off);
	add_bytes(&draft, identity, sizeof(identity), sizeof(identity));
	add_pair(&draft, PROT_READ | PROT_EXEC, MAP_PRIVATE);
	add_string(&draft, mapping->path, PATH_MAX - 1);
	send_with_id(ring, &draft, task);
}

void emit__comm(struct ring *ring, struct task_id task, const char *name, bool exec)
{
	struct draft draft;

	begin(&draft, PERF_RECORD_COMM, exec ? PERF_RECORD_MISC_COMM_EXEC : 0);
	add_pair(&draft, task.pid, task.tid);
	add_string(&draft, name, COMM_MAX);
	send_with_id(ring, &draft, task);
}

void emit__task(struct ring *ring, u32 type, struct task_id task, struct task_id parent)
{
	struct draft draft;

	begin(&draft, type, 0);
	add_pair(&draft, task.pid, parent.pid);
	add_pair(&draft, task.tid, parent.tid);
	/* The record's own time. perf orders by the one that follows. */
	add(&draft, ring->last_time);
	send_with_id(ring, &draft, task);
}
