// SPDX-License-Identifier: GPL-2.0
#include "util/flow/load.h"

#include "util/flow/count.h"
#include "util/perfdata/branch-filter.h"

struct brbe_err *recording__need_paths(const struct recording *rec)
{
	char *filter __autofree = NULL;
	const struct event *found = NULL;

	vec__for_each(event, &rec->events.all) {
		if (event->nr_entries && event__has_all_types(event))
			return NULL;
		if (event->nr_entries)
			found = event;
	}
	if (!found)
		return recording__need_branches(rec);
	if (event__is_call_stack(found))
		return brbe_err__new(
			"%s: recorded in call-stack mode, so its entries are open calls and not the path that ran; record with -j any,u",
			rec->name);
	filter = branch_filter__text(found->attr.branch_sample_type);
	return brbe_err__new(
		"%s: recorded with the type filter %s, so the code between two records is unknown; record with -j any,u",
		rec->name, filter);
}

struct brbe_err *edges__count_all(struct edges *edges, struct session *session)
{
	vec__for_each(path, &session->opts->inputs.all) {
		struct input *input __cleanup(input__freep) = NULL;

		TRY(input__open(session, *path, &input));
		TRY(edges->details & EDGE_RANGES ? recording__need_paths(input->rec) :
						   recording__need_branches(input->rec));
		TRY(edges__count(edges, input));
	}
	return NULL;
}
