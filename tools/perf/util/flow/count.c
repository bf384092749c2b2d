// SPDX-License-Identifier: GPL-2.0
#include "util/flow/count.h"

#include <pthread.h>
#include <stdatomic.h>

#include "util/base/threads.h"
#include "util/flow/exposure.h"
#include "util/flow/tally.h"

/* All threads' tallies together; each may have 4 MB whatever their number. */
#define TALLY_BUDGET (32ULL << 20)
#define TALLY_BITS_FLOOR 16

/* What the entries of a sample have in common. */
struct context {
	struct {
		const struct space *space;
		struct origin origin;
	} key;
};

/* How one event's samples are weighed. */
struct weighing {
	bool entries, points; /* which of them count */
	bool by_sample, by_entry;
	struct exposure exposure;
};

struct job {
	struct edges *edges;
	struct input *input;
	struct weighing *weighings; /* by event */
	unsigned int max_bits;
	atomic_size_t next_chunk;
	pthread_mutex_t lock; /* for what follows, for the edges, and for input__decode() */
	u64 pending_count;
	struct brbe_err *err;
};

struct worker {
	struct job *job;
	struct tally tally;
	struct hash contexts;
	u64 nr_samples;
};

_Static_assert(TALLY_NO_TARGET == EDGE_RESUMED, "the mark passes from an address to its offset");

/* A range ends at its record's source. If that is hidden, it may end where the record returns to.
 */
static u64 start_offset(const struct machine *machine, const struct space *space,
			const struct tally_slot *slot)
{
	u64 addr = slot->from ?: slot->to;
	struct place start, end;

	if (!slot->start || (!slot->from && (slot->start & TALLY_NO_TARGET)))
		return EDGE_NO_START;
	if (slot->start == TALLY_NO_TARGET)
		return EDGE_LOST_START;
	start = machine__locate(machine, space, slot->start);
	end = machine__locate(machine, space, addr);
	if (start.object == end.object && slot->start - start.offset == addr - end.offset)
		return start.offset;
	return slot->from ? EDGE_FAR_START : EDGE_NO_START;
}

static void add_slot(struct job *job, const struct context *context, const struct tally_slot *slot)
{
	const struct machine *machine = job->input->machine;
	struct brbe_entry entry = { slot->from, slot->to, slot->tag & TALLY_KIND_MASK };
	struct place from = machine__locate(machine, context->key.space, slot->from);
	struct place to = machine__locate(machine, context->key.space, slot->to);
	struct edge_label label = { .origin = context->key.origin };
	struct edges *edges = job->edges;
	struct edge_key key;
	struct edge *edge;

	if (edges->details & EDGE_ADDRESSES) {
		label.from_bias = slot->from - from.offset;
		label.to_bias = slot->to - to.offset;
	}
	key = (struct edge_key){
		.from = from.offset,
		.to = to.offset,
		.start = start_offset(machine, context->key.space, slot),
		.from_object = object__id(from.object),
		.to_object = object__id(to.object),
		.label = edges__label(edges, &label),
		.open = !!(slot->tag & TALLY_OPEN),
		.kind = input__decode(job->input, &entry),
	};
	edge = hash__get(&edges->table, &key);
	edge->count += slot->count;
	edge->cycles += slot->cycles;
	edge->mispredicted += slot->mispredicted;
	if (slot->weight) {
		edge->pending += slot->weight;
		job->pending_count += slot->count;
	} else {
		edge->weight += slot->count * WEIGHT_ONE;
	}
	edges->nr_branches += key.open ? 0 : slot->count;
}

static void flush(struct worker *worker)
{
	struct tally *tally = &worker->tally;
	struct job *job = worker->job;

	pthread_mutex_lock(&job->lock);
	for (size_t i = 0; i < tally->nr_used; i++) {
		const struct tally_slot *slot = &tally->slots[tally->used[i]];

		if (slot->from | slot->to)
			add_slot(job,
				 hash__at(&worker->contexts, slot->tag >> TALLY_CONTEXT_SHIFT >> 1),
				 slot);
	}
	pthread_mutex_unlock(&job->lock);
	hash__exit(&worker->contexts);
}

static void make_room(struct worker *worker)
{
	unsigned int bits = MIN(worker->tally.bits + 2, worker->job->max_bits);

	flush(worker);
	if (bits == worker->tally.bits) {
		tally__clear(&worker->tally);
	} else {
		tally__exit(&worker->tally);
		tally__init(&worker->tally, bits);
	}
}

/* The lowest bit keeps weighted samples apart from those without cycles. */
static u64 context_of(struct worker *worker, const struct sample *sample, bool weighted)
{
	const struct machine *machine = worker->job->input->machine;
	unsigned int details = worker->job->edges->details;
	struct context context = { .key = {
		.space = machine__space(machine, sample),
		.origin = {
			.pid = details & EDGE_PID ? sample->pid : 0,
			.tid = details & EDGE_TID ? sample->tid : 0,
			.comm = details & EDGE_COMM ? machine__comm(machine, sample) : NULL,
			.event = details & EDGE_EVENT ? sample->event->name : NULL,
		},
	} };

	return hash__index(&worker->contexts, hash__get(&worker->contexts, &context.key)) << 1 |
	       weighted;
}

static void add_sample(struct worker *worker, const struct sample *sample)
{
	const struct job *job = worker->job;
	const struct input *input = job->input;
	bool ranges = job->edges->details & EDGE_RANGES;
	const struct weighing *weighing =
		&job->weighings[sample->event - input->rec->events.all.items];
	u64 weights[EXPOSURE_DEPTH_MAX], context;

	if (!filter__takes_sample(&input->session->opts->filter, input->machine, sample))
		return;
	worker->nr_samples++;
	if (!(sample->nr_entries ? weighing->entries : weighing->points))
		return;
	if (!tally__has_room(&worker->tally, sample))
		make_room(worker);
	if (!sample->nr_entries) {
		tally__add_open(&worker->tally, sample->ip, 0, context_of(worker, sample, false));
		return;
	}
	if (weighing->by_entry)
		exposure__weigh(&weighing->exposure, sample, TALLY_WEIGHT_ONE, weights);
	else
		weights[0] = weighing->by_sample ? tally__weight(sample) : 0;
	context = context_of(worker, sample, weights[0]);
	tally__add(&worker->tally, sample, context, weights, weighing->by_entry, ranges,
		   ranges && event__is_single(sample->event) ? sample->addr : 0);
	if (ranges && event__is_exact(sample->event))
		tally__add_open(&worker->tally, sample->ip, sample__entry(sample, 0).to, context);
}

static void *work(void *arg)
{
	struct job *job = arg;
	const struct recording *rec = job->input->rec;
	struct worker worker = { .job = job, .contexts = HASH_OF(struct context) };
	struct records records = records__over(&rec->source, 0, 0);
	struct brbe_err *err = NULL;
	struct sample sample;

	tally__init(&worker.tally, TALLY_BITS_MIN);
	for (size_t i; !err && (i = job->next_chunk++) < rec->chunks.nr;) {
		records.pos = rec->chunks.items[i].start;
		records.end = rec->chunks.items[i].end;
		while (recording__next_sample(rec, &records, &sample))
			add_sample(&worker, &sample);
		err = records__error(&records);
	}
	records__exit(&records);
	flush(&worker);
	tally__exit(&worker.tally);

	pthread_mutex_lock(&job->lock);
	job->edges->nr_samples += worker.nr_samples;
	if (!job->err)
		job->err = TAKE(err);
	pthread_mutex_unlock(&job->lock);
	brbe_err__free(err);
	return NULL;
}

/* Makes the weighted entries of one recording weigh as much in all as they count. */
static void scale_weights(struct edges *edges, u64 count)
{
	unsigned __int128 total = 0;
	double scale;

	hash__for_each(struct edge, edge, &edges->table)
		total += edge->pending;
	if (!total)
		return;
	scale = (double)count * WEIGHT_ONE / (double)total;
	hash__for_each(struct edge, edge, &edges->table) {
		if (edge->pending)
			edge->weight += (u64)((double)edge->pending * scale) + 1;
		edge->pending = 0;
	}
}

struct brbe_err *edges__count(struct edges *edges, struct input *input)
{
	const struct recording *rec = input->rec;
	unsigned int jobs = MIN(input->session->opts->jobs ?: threads__default(), rec->chunks.nr);
	struct weighing *weighings __autofree = xcalloc(rec->events.all.nr, sizeof(*weighings));
	struct job job = { .edges = edges,
			   .input = input,
			   .weighings = weighings,
			   .max_bits = TALLY_BITS_FLOOR,
			   .lock = PTHREAD_MUTEX_INITIALIZER };

	if (!jobs)
		return NULL;
	while (jobs * sizeof(struct tally_slot) << (job.max_bits + 1) <= TALLY_BUDGET)
		job.max_bits++;
	for (size_t i = 0; i < rec->events.all.nr; i++) {
		const struct event *event = &rec->events.all.items[i];

		weighings[i].entries = event__has_all_types(event) ?
					       !(edges->details & EDGE_PATHLESS) :
					       !(edges->details & EDGE_RANGES);
		weighings[i].points = (edges->details & EDGE_POINTS) &&
				      (!event__has_branches(event) || event__is_single(event));
		weighings[i].by_sample = event__is_biased(event);
		weighings[i].by_entry = exposure__init(&weighings[i].exposure, rec, event);
	}
	threads__run(jobs, work, &job);
	scale_weights(edges, job.pending_count);
	return brbe_err__prefix(job.err, rec->name);
}
