// SPDX-License-Identifier: GPL-2.0
#include "util/flow/aggregate.h"

void aggregate__exit(struct aggregate *aggregate)
{
	facts__exit(&aggregate->facts);
	vec__for_each(event, &aggregate->events)
		facts__exit(&event->facts);
	vec__for_each(object, &aggregate->objects)
		facts__exit(&object->facts);
	vec__exit(&aggregate->events);
	vec__exit(&aggregate->objects);
	vec__exit(&aggregate->groups);
	vec__exit(&aggregate->edges);
}

struct brbe_err *aggregate__add_totals(const struct aggregate *aggregate, u64 times,
				       u64 totals[NR_SUMS])
{
	unsigned __int128 own[NR_SUMS] = {};

	vec__for_each(edge, &aggregate->edges)
		for (size_t i = 0; i < NR_SUMS; i++)
			own[i] += edge->sums[i];
	for (size_t i = 0; i < NR_SUMS; i++) {
		if (own[i] > (AGGREGATE_TOTAL_MAX - totals[i]) / times)
			return brbe_err__new(
				"takes the sums past their limit, of about 10^14 branches; lower the weights, or merge fewer inputs");
		totals[i] += own[i] * times;
	}
	return NULL;
}
