// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/scan.h"

#include "util/perfdata/inflate.h"
#include "util/perfdata/lost.h"

#define CHUNK_SIZE (2ULL << 20)

struct scan {
	struct recording *rec;
	struct brbe_err **damage;
	struct lost lost;
};

static void damaged(struct scan *scan, u64 offset, const char *what)
{
	if (!*scan->damage)
		*scan->damage = brbe_err__new("offset %#llx%s: %s", offset,
					      scan->rec->compressed ? " (unpacked)" : "", what);
}

static void add_sample(struct scan *scan, const struct record *record)
{
	struct recording *rec = scan->rec;
	struct chunk *chunk = vec__last(&rec->chunks);
	struct sample sample;
	const char *fault = sample__parse(&rec->events, record, &sample);

	if (unlikely(fault)) {
		damaged(scan, record->offset, fault);
		return;
	}
	sample.event->nr_samples++;
	sample.event->nr_entries += sample.nr_entries;
	sample.event->period_sum += sample.period;
	rec->nr_samples++;
	rec->nr_entries += sample.nr_entries;
	rec->max_depth = MAX(rec->max_depth, sample.nr_entries);
	rec->in_order &= sample.time >= rec->last_time;
	rec->first_time = MIN(rec->first_time, sample.time);
	rec->last_time = MAX(rec->last_time, sample.time);
	chunk->min_time = MIN(chunk->min_time, sample.time);
}

static void update_event(struct recording *rec, struct cursor body)
{
	u64 what = cursor__u64(&body);
	struct event *event = events__by_id(&rec->events, cursor__u64(&body));

	if (event && what == EVENT_UPDATE_NAME && body.left)
		event->name = strpool__addn(rec->events.names, (const char *)body.pos, body.left);
}

/* In pipe mode it follows its record. The step to that record has checked its size. */
static void add_tracing_data(struct recording *rec, const struct record *record)
{
	struct cursor body = record__body(record);
	u32 size = cursor__u32(&body);
	u8 *data __autofree = xmalloc(size);

	if (source__read(&rec->source, record->offset + record->size, data, size))
		features__parse(&rec->features, &rec->events, FEATURE_TRACING_DATA,
				cursor__over(data, size));
}

static struct brbe_err *add_other(struct scan *scan, const struct record *record)
{
	struct recording *rec = scan->rec;
	struct cursor body = record__body(record);
	struct sideband side;

	if (record__is_sideband(record)) {
		if (sideband__parse(&rec->events, record, &side))
			vec__push(&rec->sideband, side);
		else
			damaged(scan, record->offset, "mapping or task record cut short");
	} else if (record__is_lost(record)) {
		lost__add(&scan->lost, &rec->events, record);
	} else if (record->type == RECORD_HEADER_ATTR && rec->pipe_mode) {
		return events__add_record(&rec->events, record);
	} else if (record->type == RECORD_AUXTRACE_INFO) {
		rec->aux_type = cursor__u32(&body);
	} else if (record->type == RECORD_FEATURE) {
		u64 id = cursor__u64(&body);

		features__parse(&rec->features, &rec->events, id, body);
	} else if (record->type == RECORD_BUILD_ID) {
		features__add_build_id(&rec->features, &rec->events, record);
	} else if (record->type == RECORD_EVENT_UPDATE) {
		update_event(rec, body);
	} else if (record->type == RECORD_TRACING_DATA) {
		add_tracing_data(rec, record);
	}
	return NULL;
}

/* Swaps the source for an unpacked copy, in which what was read so far keeps its offsets. */
static struct brbe_err *unpack(struct scan *scan, struct records *records, u64 offset)
{
	struct recording *rec = scan->rec;

	if (rec->compressed) {
		damaged(scan, offset, "a compressed record inside another");
		return NULL;
	}
	records__exit(records);
	TRY(inflate__source(&rec->source, offset, rec->data_end, scan->damage));
	rec->compressed = true;
	rec->data_end = rec->source.size;
	*records = records__over(&rec->source, offset, rec->data_end);
	return NULL;
}

static struct brbe_err *read_records(struct scan *scan)
{
	struct recording *rec = scan->rec;
	struct records records __cleanup(records__exit) =
		records__over(&rec->source, rec->data_start, rec->data_end);
	struct record record;

	while (records__next(&records, &record)) {
		if (!rec->chunks.nr || record.offset - vec__last(&rec->chunks)->start >= CHUNK_SIZE)
			vec__push(&rec->chunks,
				  (struct chunk){ .start = record.offset, .min_time = U64_MAX });
		if (likely(record.type == PERF_RECORD_SAMPLE))
			add_sample(scan, &record);
		else if (record__is_compressed(&record))
			TRY(unpack(scan, &records, record.offset));
		else
			TRY(add_other(scan, &record));
		vec__last(&rec->chunks)->end = records.pos;
	}
	if (records.stop == RECORDS_CUT)
		damaged(scan, records.pos, "cut off inside a record");
	else if (records.stop == RECORDS_DAMAGED)
		damaged(scan, records.pos, "damaged: what follows is not a record");
	rec->data_end = records.pos;
	return records__error(&records);
}

static int by_time(const void *left, const void *right)
{
	const struct sideband *a = left, *b = right;

	return CMP(a->time, b->time) ?: CMP(a->offset, b->offset);
}

struct brbe_err *scan__run(struct recording *rec, struct brbe_err **damage)
{
	struct scan scan = { .rec = rec, .damage = damage };

	rec->in_order = true;
	rec->first_time = U64_MAX;
	TRY(read_records(&scan));
	if (!rec->events.all.nr)
		damaged(&scan, rec->data_end, "cut off before its first event");
	rec->nr_lost = lost__total(&scan.lost);
	rec->first_time = MIN(rec->first_time, rec->last_time);
	rec->timed = events__all_timed(&rec->events);
	if (rec->timed)
		vec__sort(&rec->sideband, by_time);
	return NULL;
}
