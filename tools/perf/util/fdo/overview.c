// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/overview.h"

#include "util/fdo/profile.h"
#include "util/flow/count.h"
#include "util/flow/load.h"

static void add_events(struct overview *overview, const struct recording *rec)
{
	vec__for_each(event, &rec->events.all) {
		vec__push(&overview->events,
			  (struct event_summary){
				  .name = event->name,
				  .pmu = event->pmu,
				  .branch_filter = event->attr.branch_sample_type,
				  .has_branches = event__has_branches(event),
				  .nr_samples = event->nr_samples,
				  .period_sum = event->period_sum,
			  });
	}
}

static struct brbe_err *why_unfit(const struct recording *rec)
{
	struct brbe_err *err __cleanup(brbe_err__freep) = recording__need_paths(rec);

	vec__for_each(event, &rec->events.all)
		if (err && !rec->nr_entries && event->nr_samples && event__has_points(event))
			return brbe_err__new("%s; its plain samples give a coarse profile",
					     err->text);
	return TAKE(err);
}

static void add_recording(struct overview *overview, const struct recording *rec)
{
	if (!overview->events.nr) {
		overview->features = rec->features;
		overview->features.build_ids = (struct hash){};
		overview->features.tracing = NULL;
		overview->first_time = rec->first_time;
	}
	add_events(overview, rec);
	overview->trace = overview->trace ?: recording__trace_name(rec);
	if (rec->spe) {
		overview->spe_metadata = rec->spe->meta.version;
		vec__for_each(unit, &rec->spe->meta.pmus)
			vec__push(&overview->spe, (struct spe_summary){ unit->event->pmu, *unit });
	}
	overview->nr_lost += rec->nr_lost;
	overview->max_depth = MAX(overview->max_depth, rec->max_depth);
	overview->first_time = MIN(overview->first_time, rec->first_time);
	overview->last_time = MAX(overview->last_time, rec->last_time);
	overview->pipe_mode |= rec->pipe_mode && !rec->from_text;
	overview->compressed |= rec->compressed;
	if (!overview->unfit)
		overview->unfit = why_unfit(rec);
}

/* Shares are of taken branches, but a profile has use for the others too. */
static u64 count_records(const struct edges *edges, const struct share *share)
{
	u64 nr = share->nr_records;

	hash__for_each(const struct edge, edge, &edges->table)
		if (edge->key.kind.not_taken && edge->key.from_object == share->object->id)
			nr += edge->count;
	return nr;
}

static struct brbe_err *judge(struct overview *overview, const struct edges *edges)
{
	struct brbe_err *first __cleanup(brbe_err__freep) = NULL;

	vec__for_each(share, &overview->shares.all) {
		struct brbe_err *err __cleanup(brbe_err__freep) = NULL;

		if (!profile__is_hot(&overview->shares, share))
			break;
		err = profile__check_binary(
			symbolizer__binary(overview->session->symbolizer, share->object));
		if (!err) {
			overview->best = share->object;
			return profile__need_records(share->object->path,
						     count_records(edges, share),
						     !overview->session->sampled);
		}
		if (!first)
			first = TAKE(err);
	}
	return TAKE(first) ?: profile__no_hot_binary();
}

struct brbe_err *overview__init(struct overview *overview, struct session *session)
{
	struct edges edges __cleanup(edges__exit);

	*overview = (struct overview){ .session = session };
	edges__init(&edges, 0);
	vec__for_each(path, &session->opts->inputs.all) {
		struct input *input __cleanup(input__freep) = NULL;

		TRY(input__open_any(session, *path, &input));
		TRY(edges__add_input(&edges, input));
		add_recording(overview, input->rec);
	}
	/* An aggregate keeps no times. */
	if (session->aggregated)
		overview->first_time = overview->last_time = 0;
	overview->nr_samples = edges.nr_samples;
	shares__init(&overview->shares, &edges, session);
	if (!overview->unfit)
		overview->unfit = judge(overview, &edges);
	return NULL;
}

void overview__exit(struct overview *overview)
{
	vec__exit(&overview->events);
	vec__exit(&overview->spe);
	shares__exit(&overview->shares);
	brbe_err__free(overview->unfit);
}

const char *overview__status(const struct overview *overview, const struct object *object)
{
	const struct binary *binary = symbolizer__binary(overview->session->symbolizer, object);

	if (binary->missing)
		return "missing";
	if (binary->code && elf_file__has_dwarf(binary->debug ?: binary->code))
		return "lines";
	return binary__is_stripped(binary) ? "stripped" : "symbols";
}
