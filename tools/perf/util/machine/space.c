// SPDX-License-Identifier: GPL-2.0
#include "util/machine/space.h"

/* A treap of boundaries: from start up to the next node's start, the mapping holds. */
struct space {
	u64 start;
	struct mapping mapping;
	const struct space *below, *above;
};

static u64 rank(const struct space *node)
{
	return hash__mix(hash__mix(1, node->start), 1);
}

static struct space *copy(struct arena *arena, const struct space *node)
{
	return memcpy(arena__new(arena, struct space), node, sizeof(*node));
}

/* The nodes that start below limit. */
static const struct space *part_below(struct arena *arena, const struct space *node, u64 limit)
{
	const struct space *root = NULL, **link = &root;

	while (node) {
		if (node->start < limit) {
			struct space *kept = copy(arena, node);

			*link = kept;
			link = &kept->above;
			node = node->above;
		} else {
			node = node->below;
		}
	}
	*link = NULL;
	return root;
}

/* The nodes that start above limit. */
static const struct space *part_above(struct arena *arena, const struct space *node, u64 limit)
{
	const struct space *root = NULL, **link = &root;

	while (node) {
		if (node->start > limit) {
			struct space *kept = copy(arena, node);

			*link = kept;
			link = &kept->below;
			node = node->below;
		} else {
			node = node->above;
		}
	}
	*link = NULL;
	return root;
}

/*
 * All of low lies below all of high. The two edges that meet are relinked in place: they are
 * the very nodes that part_below() and part_above() have copied.
 */
static const struct space *join(const struct space *low, const struct space *high)
{
	const struct space *root, **link = &root;

	while (low && high) {
		if (rank(low) > rank(high)) {
			*link = low;
			link = &((struct space *)low)->above;
			low = *link;
		} else {
			*link = high;
			link = &((struct space *)high)->below;
			high = *link;
		}
	}
	*link = low ?: high;
	return root;
}

const struct space *space__map(const struct space *space, struct arena *arena, u64 start, u64 end,
			       struct mapping mapping)
{
	struct space first = { .start = start, .mapping = mapping };
	struct space after = { .start = end, .mapping = space__find(space, end) };

	if (start >= end)
		return space;
	return join(join(part_below(arena, space, start), copy(arena, &first)),
		    join(copy(arena, &after), part_above(arena, space, end)));
}

struct mapping space__find_range(const struct space *space, u64 addr, u64 *ret_first, u64 *ret_last)
{
	struct mapping found = {};

	*ret_first = 0;
	*ret_last = U64_MAX;
	while (space) {
		if (space->start <= addr) {
			found = space->mapping;
			*ret_first = space->start;
			space = space->above;
		} else {
			*ret_last = space->start - 1;
			space = space->below;
		}
	}
	return found;
}

struct mapping space__find(const struct space *space, u64 addr)
{
	u64 first, last;

	return space__find_range(space, addr, &first, &last);
}
