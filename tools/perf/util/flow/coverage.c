// SPDX-License-Identifier: GPL-2.0
#include "util/flow/coverage.h"

bool binary__is_object(const struct binary *binary, const struct session *session,
		       const struct object *object)
{
	const struct locator *locator = session->symbolizer->locator;
	const struct object *own = binary->object;

	if (object == own)
		return true;
	if (object->kind != own->kind || object->kernel_anchor != own->kernel_anchor)
		return false;
	if (locator__is_given(locator, own))
		return locator__is_given(locator, object);
	return own->build_id.size && build_id__equal(&own->build_id, &object->build_id);
}

/* last is the last instruction that ran. Returns NR_RANGE_FAULTS if the range is sound. */
static enum range_fault check_range(const struct binary *binary, u64 first, u64 last)
{
	size_t size;
	const u8 *code = elf_file__code(binary->code, first, &size);

	if (first > last)
		return RANGE_BACKWARDS;
	if (!code || last - first >= size || (first | last) % ARM64_INSN_SIZE)
		return RANGE_OUTSIDE;
	for (u64 at = 0; at < last - first; at += ARM64_INSN_SIZE) {
		struct insn insn = arm64_insn__decode(load_u32(code + at));

		if (!insn__may_fall_through(&insn))
			return RANGE_CROSSES_BRANCH;
	}
	return NR_RANGE_FAULTS;
}

/* Until they are summed up, steps hold the change of weight at their address. */
static void add_range(struct coverage *coverage, const struct edge *edge, u64 source, bool ran)
{
	u64 first = source - (edge->key.from - edge->key.start);
	u64 last = ran ? source : source - ARM64_INSN_SIZE;
	enum range_fault fault = RANGE_OUTSIDE;

	/* An exception can come before the first instruction of a range. */
	if (edge->key.start == EDGE_NO_START ||
	    ((!ran || edge->key.open) && first == last + ARM64_INSN_SIZE))
		return;
	if (edge->key.start != EDGE_FAR_START)
		fault = check_range(coverage->binary, first, last);
	coverage->nr_ranges += edge->count;
	if (fault != NR_RANGE_FAULTS) {
		coverage->nr_rejected[fault] += edge->count;
		return;
	}
	vec__push(&coverage->steps, (struct step){ first, edge->weight });
	vec__push(&coverage->steps, (struct step){ last + ARM64_INSN_SIZE, -edge->weight });
}

static bool can_enter_function(enum branch_type type)
{
	return type != BRANCH_RET && type != BRANCH_ERET && !branch_type__is_exception(type);
}

static bool fits(const struct insn *insn, u64 from, u64 to)
{
	return insn->type != BRANCH_UNKNOWN &&
	       (!insn->direct || !to || to == from + insn->distance);
}

/* 0 if the place is not in the binary. */
static u64 vaddr_in(const struct coverage *coverage, const bool *ours, struct place place)
{
	u64 vaddr;

	if (!ours[object__id(place.object)] ||
	    !binary__vaddr(coverage->binary, place.offset, &vaddr))
		return 0;
	return vaddr;
}

static void add_edge(struct coverage *coverage, const bool *ours, const struct edge *edge,
		     const struct branch *branch)
{
	u64 from = vaddr_in(coverage, ours, branch->from),
	    to = vaddr_in(coverage, ours, branch->to);
	enum branch_type type = branch->kind.type;
	/* An exception of unknown type still shows in that it leaves user code for nowhere known.
	 */
	bool exception = branch_type__is_exception(type) ||
			 (type == BRANCH_UNKNOWN && place__is_absent(branch->to));

	if (from)
		add_range(coverage, edge, from, edge->key.open || !exception);
	if (edge->key.open)
		return;
	if (ours[edge->key.from_object]) {
		struct insn insn = from ? binary__insn(coverage->binary, from) : (struct insn){};

		coverage->nr_records += edge->count;
		if (!exception && !fits(&insn, from, to))
			coverage->nr_foreign += edge->count;
	}
	if (to && can_enter_function(type) && !place__is_absent(branch->from))
		vec__push(&coverage->calls, (struct call){ from, to, edge->weight });
}

static int by_address(const void *left, const void *right)
{
	return CMP(((const struct step *)left)->vaddr, ((const struct step *)right)->vaddr);
}

static void sum_steps(struct coverage *coverage)
{
	struct step *steps = coverage->steps.items;
	u64 weight = 0;
	size_t nr = 0;

	vec__sort(&coverage->steps, by_address);
	for (size_t i = 0; i < coverage->steps.nr; i++) {
		weight += steps[i].weight;
		nr += !nr || steps[nr - 1].vaddr != steps[i].vaddr;
		steps[nr - 1] = (struct step){ steps[i].vaddr, weight };
	}
	coverage->steps.nr = nr;
}

void coverage__init(struct coverage *coverage, const struct edges *edges, struct session *session,
		    struct binary *binary)
{
	bool *ours __autofree = xcalloc(session->objects.all.nr + 1, sizeof(*ours));

	*coverage = (struct coverage){ .binary = binary };
	vec__for_each(object, &session->objects.all)
		ours[(*object)->id] = binary__is_object(binary, session, *object);
	hash__for_each(const struct edge, edge, &edges->table) {
		struct branch branch;

		if (!ours[edge->key.from_object] && !ours[edge->key.to_object])
			continue;
		branch = edges__branch(edges, &session->objects, edge);
		branch__infer_type(&branch, session->symbolizer);
		add_edge(coverage, ours, edge, &branch);
	}
	sum_steps(coverage);
}

void coverage__exit(struct coverage *coverage)
{
	vec__exit(&coverage->steps);
	vec__exit(&coverage->calls);
}

u64 coverage__weight(const struct coverage *coverage, u64 vaddr)
{
	size_t nr = vec__count_upto(&coverage->steps, vaddr, vaddr);

	return nr ? coverage->steps.items[nr - 1].weight : 0;
}

u64 coverage__nr_rejected(const struct coverage *coverage)
{
	u64 nr = 0;

	for (size_t i = 0; i < NR_RANGE_FAULTS; i++)
		nr += coverage->nr_rejected[i];
	return nr;
}
