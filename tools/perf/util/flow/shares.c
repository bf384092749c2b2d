// SPDX-License-Identifier: GPL-2.0
#include "util/flow/shares.h"

static int largest_first(const void *left, const void *right)
{
	const struct share *a = left, *b = right;

	return CMP(b->nr_records, a->nr_records) ?: CMP(a->object->id, b->object->id);
}

void shares__init(struct shares *shares, const struct edges *edges, struct session *session)
{
	u64 *counts __autofree = xcalloc(session->objects.all.nr + 1, sizeof(*counts));

	*shares = (struct shares){};
	hash__for_each(const struct edge, edge, &edges->table) {
		struct branch branch = edges__branch(edges, &session->objects, edge);

		/* Plain samples count where there are no branches at all. */
		if ((edge->key.open && edges->nr_branches) ||
		    !filter__takes_branch(&session->opts->filter, session->symbolizer, &branch))
			continue;
		shares->nr_records += edge->count;
		shares->nr_typed += edge->key.kind.type != BRANCH_UNKNOWN ? edge->count : 0;
		shares->cycles += edge->cycles;
		if (!place__is_absent(branch.from))
			counts[edge->key.from_object] += edge->count;
	}
	shares->nr_unmapped = counts[0];
	vec__for_each(object, &session->objects.all)
		if (counts[(*object)->id])
			vec__push(&shares->all, (struct share){ *object, counts[(*object)->id] });
	vec__sort(&shares->all, largest_first);
}

void shares__exit(struct shares *shares)
{
	vec__exit(&shares->all);
}
