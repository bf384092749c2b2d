// SPDX-License-Identifier: GPL-2.0
#include "util/flow/routines.h"

#include "util/flow/observation.h"

#define SUGGESTIONS_MAX 3

struct seen_entry {
	const struct binary *key;
	struct coverage coverage;
};

static struct routine *add_edge(struct routines *routines, const struct edge *edge, u32 object,
				u64 offset)
{
	struct session *session = routines->session;
	const struct spot *spot =
		spots__get(&session->spots,
			   (struct place){ objects__by_id(&session->objects, object), offset });
	struct routine *routine;

	if (!spot->symbol)
		return NULL;
	routine = hash__get(&routines->all, &spot->symbol);
	routine->spot = spot;
	if (!routine->edges.nr || *vec__last(&routine->edges) != edge)
		vec__push(&routine->edges, edge);
	return routine;
}

static int hottest_first(const void *left, const void *right, void *arg __maybe_unused)
{
	const struct routine *a = left, *b = right;

	return CMP(b->nr_records, a->nr_records)				 ?:
		       strcmp(a->spot->name, b->spot->name)			 ?:
		       CMP(a->spot->place.object->id, b->spot->place.object->id) ?:
		       CMP(a->key->vaddr, b->key->vaddr);
}

void routines__init(struct routines *routines, const struct edges *edges, struct session *session)
{
	*routines = (struct routines){ edges, session, HASH_OF(struct routine), NULL };
	hash__for_each(const struct edge, edge, &edges->table) {
		const struct edge_key *key = &edge->key;
		enum evidence evidence = edge__evidence(edge);
		struct routine *source = add_edge(routines, edge, key->from_object, key->from);

		if (evidence != EVIDENCE_PATHS && !routines->seen) {
			routines->seen = xmalloc(sizeof(*routines->seen));
			*routines->seen = HASH_OF(struct seen_entry);
		}
		if (source && (!key->open || !edges->nr_branches))
			source->nr_records += edge->count;
		if (source && (!key->open || evidence == EVIDENCE_POINTS))
			source->nr_of_kind[evidence] += edge->count;
		add_edge(routines, edge, key->to_object, key->to);
		if (edge__run_start(edge) < EDGE_FAR_START)
			add_edge(routines, edge, key->from_object, edge__run_start(edge));
		/* A system call can be a function's last instruction. */
		if (!key->open && key->kind.arm64 && key->kind.type == BRANCH_SYSCALL &&
		    key->from > ARM64_INSN_SIZE)
			add_edge(routines, edge, key->from_object, key->from - ARM64_INSN_SIZE);
	}
	hash__sort(&routines->all, hottest_first, NULL);
}

void routines__exit(struct routines *routines)
{
	hash__for_each(struct routine, routine, &routines->all)
		vec__exit(&routine->edges);
	hash__exit(&routines->all);
	if (!routines->seen)
		return;
	hash__for_each(struct seen_entry, entry, routines->seen)
		coverage__exit(&entry->coverage);
	hash__exit(routines->seen);
	free(routines->seen);
}

const struct coverage *routines__observe(const struct routines *routines, struct binary *binary)
{
	struct seen_entry *entry = routines->seen ? hash__get(routines->seen, &binary) : NULL;

	if (entry && !entry->coverage.binary)
		coverage__observe(&entry->coverage, routines->edges, routines->session, binary);
	return entry ? &entry->coverage : NULL;
}

bool routine__is_named(const struct routine *routine, const struct session *session,
		       const char *name)
{
	return (!strcmp(routine->spot->name, name) ||
		(!routine->key->plt && !strcmp(routine->key->raw, name))) &&
	       filter__takes_object(&session->opts->filter, routine->spot->place.object);
}

struct brbe_err *routines__find(const struct routines *routines, const char *name,
				const struct routine **ret)
{
	char *like __autofree = NULL;
	int nr = 0;

	hash__for_each(const struct routine, routine, &routines->all) {
		if (routine__is_named(routine, routines->session, name)) {
			*ret = routine;
			return NULL;
		}
		if (strcasestr(routine->spot->name, name) &&
		    strcmp(routine->spot->name, name) != 0 && nr++ < SUGGESTIONS_MAX)
			str__append(&like, ", ", routine->spot->name);
	}
	symbolizer__warn(routines->session->symbolizer, &routines->session->opts->diag);
	if (!routines->edges->nr_branches && routines->seen)
		return brbe_err__new("no sample falls in a function named '%s'; %s%s", name,
				     like ? "names like it: " :
					    "'perf report' lists those that ran",
				     like ?: "");
	return brbe_err__new("no recorded branch touches a function named '%s'; %s%s", name,
			     like ? "names like it: " :
				    "'perf brbe report --sort symbol_from' lists those that ran",
			     like ?: "");
}
