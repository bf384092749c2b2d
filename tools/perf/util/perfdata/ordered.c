// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/ordered.h"

#include "util/perfdata/spe.h"

struct waiting {
	struct moment moment;
	u16 size; /* of the record */
};

/* No sample of the chunk comes before this. */
static struct moment start_of(const struct chunk *chunk)
{
	return (struct moment){ chunk->min_time, chunk->start };
}

static int by_start(const void *left, const void *right)
{
	return moment__compare(start_of(left), start_of(right));
}

static bool needs_sorting(const struct recording *rec)
{
	return rec->timed && !rec->in_order;
}

struct ordered ordered__over(const struct recording *rec)
{
	struct ordered ordered = {
		.rec = rec,
		.records = records__over(&rec->source, rec->data_start, rec->data_end),
	};

	if (needs_sorting(rec))
		vec__for_each(chunk, &rec->chunks)
			vec__push(&ordered.chunks, *chunk);
	vec__sort(&ordered.chunks, by_start);
	return ordered;
}

static bool earlier(struct waiting a, struct waiting b)
{
	return moment__compare(a.moment, b.moment) < 0;
}

static void push(struct ordered *ordered, struct waiting added)
{
	size_t at = ordered->heap.nr;
	struct waiting *heap;

	vec__push(&ordered->heap, added);
	heap = ordered->heap.items;
	for (; at && earlier(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = added;
}

static struct waiting pop(struct ordered *ordered)
{
	struct waiting *heap = ordered->heap.items;
	size_t nr = --ordered->heap.nr, at = 0;
	struct waiting first = heap[0], last = heap[nr];

	for (size_t child; (child = 2 * at + 1) < nr; at = child) {
		if (child + 1 < nr && earlier(heap[child + 1], heap[child]))
			child++;
		if (earlier(last, heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;
	return first;
}

/* Reads chunks until none of the others can hold a sample before the earliest one seen. */
static bool fill(struct ordered *ordered)
{
	struct records *records = &ordered->records;
	struct sample sample;

	for (; ordered->next_chunk < ordered->chunks.nr; ordered->next_chunk++) {
		const struct chunk *chunk = &ordered->chunks.items[ordered->next_chunk];

		if (ordered->heap.nr &&
		    moment__compare(ordered->heap.items->moment, start_of(chunk)) < 0)
			break;
		records->pos = chunk->start;
		records->end = chunk->end;
		while (recording__next_sample(ordered->rec, records, &sample))
			push(ordered, (struct waiting){ { sample.time, sample.offset },
							records->pos - sample.offset });
		if (records->stop == RECORDS_UNREADABLE)
			return false;
	}
	return ordered->heap.nr;
}

/* A copy is cheaper than moving the window back and forth between the CPUs' buffers. */
static const u8 *fetch(struct ordered *ordered, u64 offset, u16 size)
{
	struct window *window = &ordered->records.window;

	if (window__has(window, offset, size))
		return window__get(window, offset, size);
	if (!ordered->copy)
		ordered->copy = xmalloc(UINT16_MAX);
	if (source__read(window->source, offset, ordered->copy, size))
		return ordered->copy;
	ordered->records.stop = RECORDS_UNREADABLE;
	return NULL;
}

bool ordered__next(struct ordered *ordered, struct sample *ret)
{
	const struct recording *rec = ordered->rec;
	struct waiting next;
	struct record record;
	const u8 *data;

	if (!needs_sorting(rec))
		return recording__next_sample(rec, &ordered->records, ret);
	if (!fill(ordered))
		return false;
	next = pop(ordered);
	data = fetch(ordered, next.moment.offset, next.size);
	if (!data)
		return false;
	if (rec->spe && spe__sample_at(rec->spe, &ordered->records, next.moment.offset,
				       cursor__over(data, next.size), ret))
		return true;
	record = record__at(data, next.moment.offset);
	return !sample__parse(&rec->events, &record, ret);
}

struct brbe_err *ordered__error(const struct ordered *ordered)
{
	return brbe_err__prefix(records__error(&ordered->records), ordered->rec->name);
}

void ordered__exit(struct ordered *ordered)
{
	records__exit(&ordered->records);
	vec__exit(&ordered->chunks);
	vec__exit(&ordered->heap);
	free(ordered->copy);
}
