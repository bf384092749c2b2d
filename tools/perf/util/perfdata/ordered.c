// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/ordered.h"

struct ordered ordered__over(const struct recording *rec)
{
	return (struct ordered){
		.rec = rec,
		.records = records__over(&rec->source, rec->data_start, rec->data_end),
	};
}

static void push(struct ordered *ordered, struct moment moment)
{
	size_t at = ordered->heap.nr;
	struct moment *heap;

	vec__push(&ordered->heap, moment);
	heap = ordered->heap.items;
	for (; at && moment__compare(moment, heap[(at - 1) / 2]) < 0; at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = moment;
}

static struct moment pop(struct ordered *ordered)
{
	struct moment *heap = ordered->heap.items;
	size_t nr = --ordered->heap.nr, at = 0;
	struct moment first = heap[0], last = heap[nr];

	for (size_t child; (child = 2 * at + 1) < nr; at = child) {
		if (child + 1 < nr && moment__compare(heap[child + 1], heap[child]) < 0)
			child++;
		if (moment__compare(last, heap[child]) < 0)
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;
	return first;
}

/* Reads on until no later chunk can hold a sample before the earliest one seen. */
static bool fill(struct ordered *ordered)
{
	const struct recording *rec = ordered->rec;
	struct sample sample;

	for (; ordered->next_chunk < rec->chunks.nr; ordered->next_chunk++) {
		const struct chunk *chunk = &rec->chunks.items[ordered->next_chunk];

		if (ordered->heap.nr && ordered->heap.items->time <= chunk->min_time)
			break;
		ordered->records.end = chunk->end;
		while (recording__next_sample(rec, &ordered->records, &sample))
			push(ordered, (struct moment){ sample.time, sample.offset });
		if (ordered->records.stop == RECORDS_UNREADABLE)
			return false;
	}
	return ordered->heap.nr;
}

/* A copy is cheaper than moving the window back and forth between the CPUs' buffers. */
static const u8 *fetch(struct ordered *ordered, u64 offset)
{
	struct window *window = &ordered->records.window;

	if (window__has(window, offset, MIN(UINT16_MAX, ordered->rec->data_end - offset)))
		return window__get(window, offset, RECORD_HEADER_SIZE);
	if (!ordered->copy)
		ordered->copy = xmalloc(UINT16_MAX);
	if (source__read(window->source, offset, ordered->copy, RECORD_HEADER_SIZE) &&
	    source__read(window->source, offset, ordered->copy, record__at(ordered->copy, 0).size))
		return ordered->copy;
	ordered->records.stop = RECORDS_UNREADABLE;
	return NULL;
}

bool ordered__next(struct ordered *ordered, struct sample *ret)
{
	const struct recording *rec = ordered->rec;
	struct record record;
	const u8 *data;
	u64 offset;

	if (!rec->timed || rec->in_order)
		return recording__next_sample(rec, &ordered->records, ret);
	if (!fill(ordered))
		return false;
	offset = pop(ordered).offset;
	data = fetch(ordered, offset);
	if (!data)
		return false;
	record = record__at(data, offset);
	return !sample__parse(&rec->events, &record, ret);
}

struct brbe_err *ordered__error(const struct ordered *ordered)
{
	return brbe_err__prefix(records__error(&ordered->records), ordered->rec->name);
}

void ordered__exit(struct ordered *ordered)
{
	records__exit(&ordered->records);
	vec__exit(&ordered->heap);
	free(ordered->copy);
}
