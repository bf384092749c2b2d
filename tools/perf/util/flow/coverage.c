// SPDX-License-Identifier: GPL-2.0
#include "util/flow/coverage.h"

/* Until they are sealed, steps hold the change of weight at their address. */
void coverage__add_run(struct coverage *coverage, u64 first, u64 last, u64 end, u64 weight)
{
	vec__push(&coverage->steps, (struct step){ first, weight });
	vec__push(&coverage->steps, (struct step){ end, -weight });
	coverage__add_fall(coverage, first, last, weight);
}

void coverage__add_fall(struct coverage *coverage, u64 first, u64 end, u64 weight)
{
	vec__push(&coverage->falls, (struct step){ first, weight });
	vec__push(&coverage->falls, (struct step){ end, -weight });
}

static int by_address(const void *left, const void *right)
{
	return CMP(((const struct step *)left)->vaddr, ((const struct step *)right)->vaddr);
}

static void sum_steps(struct steps *all)
{
	struct step *steps = all->items;
	u64 weight = 0;
	size_t nr = 0;

	vec__sort(all, by_address);
	for (size_t i = 0; i < all->nr; i++) {
		weight += steps[i].weight;
		nr += !nr || steps[nr - 1].vaddr != steps[i].vaddr;
		steps[nr - 1] = (struct step){ steps[i].vaddr, weight };
	}
	all->nr = nr;
}

int jump__compare(const void *left, const void *right)
{
	const struct jump *a = left, *b = right;
	int order = CMP(a->from, b->from) ?: CMP(a->to, b->to) ?: CMP(a->type, b->type);

	return order									 ?:
		       CMP(object__id(a->outside.object), object__id(b->outside.object)) ?:
		       CMP(a->outside.offset, b->outside.offset);
}

void coverage__sum_jumps(struct coverage *coverage)
{
	struct jump *jumps = coverage->jumps.items;
	size_t nr = 0;

	vec__sort(&coverage->jumps, jump__compare);
	for (size_t i = 0; i < coverage->jumps.nr; i++) {
		if (nr && !jump__compare(&jumps[nr - 1], &jumps[i])) {
			jumps[nr - 1].weight += jumps[i].weight;
			jumps[nr - 1].missed += jumps[i].missed;
		} else {
			jumps[nr++] = jumps[i];
		}
	}
	coverage->jumps.nr = nr;
}

void coverage__seal(struct coverage *coverage)
{
	sum_steps(&coverage->steps);
	sum_steps(&coverage->falls);
	sum_steps(&coverage->marks);
	sum_steps(&coverage->landings);
	coverage__sum_jumps(coverage);
}

static void drop_counts(struct coverage *coverage)
{
	vec__exit(&coverage->steps);
	vec__exit(&coverage->falls);
	vec__exit(&coverage->jumps);
}

void coverage__take_counts(struct coverage *coverage, struct coverage *other)
{
	drop_counts(coverage);
	coverage->steps = other->steps;
	coverage->falls = other->falls;
	coverage->jumps = other->jumps;
	other->steps.items = other->falls.items = NULL;
	other->jumps.items = NULL;
}

void coverage__exit(struct coverage *coverage)
{
	drop_counts(coverage);
	spans__exit(&coverage->patches);
	vec__exit(&coverage->marks);
	vec__exit(&coverage->landings);
	vec__exit(&coverage->arrivals);
}

static u64 weight_at(const struct steps *steps, u64 vaddr)
{
	size_t nr = vec__count_upto(steps, vaddr, vaddr);

	return nr ? steps->items[nr - 1].weight : 0;
}

u64 coverage__weight(const struct coverage *coverage, u64 vaddr)
{
	return weight_at(&coverage->steps, vaddr);
}

u64 coverage__fall(const struct coverage *coverage, u64 vaddr)
{
	return weight_at(&coverage->falls, vaddr);
}

u64 coverage__marks(const struct coverage *coverage, u64 start, u64 end)
{
	return weight_at(&coverage->marks, end - 1) - weight_at(&coverage->marks, start - 1);
}

u64 coverage__landings(const struct coverage *coverage, u64 vaddr)
{
	return weight_at(&coverage->landings, vaddr) - weight_at(&coverage->landings, vaddr - 1);
}

size_t coverage__first_arrival(const struct coverage *coverage, u64 vaddr)
{
	return vaddr ? vec__count_upto(&coverage->arrivals, to, vaddr - 1) : 0;
}

static const struct jump *jump_at(const struct coverage *coverage, size_t index, u64 end)
{
	return index < coverage->jumps.nr && coverage->jumps.items[index].from < end ?
		       &coverage->jumps.items[index] :
		       NULL;
}

const struct jump *coverage__jump_from(const struct coverage *coverage, u64 start, u64 end)
{
	return jump_at(coverage, vec__count_upto(&coverage->jumps, from, start - 1), end);
}

const struct jump *coverage__next_jump(const struct coverage *coverage, const struct jump *jump,
				       u64 end)
{
	return jump_at(coverage, jump - coverage->jumps.items + 1, end);
}

u64 coverage__nr_rejected(const struct coverage *coverage)
{
	u64 nr = 0;

	for (size_t i = 0; i < NR_RANGE_FAULTS; i++)
		nr += coverage->nr_rejected[i];
	return nr;
}
