// SPDX-License-Identifier: GPL-2.0
#include "util/flow/coverage.h"

#include "util/symbols/patches.h"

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

/* Only symbols with a size are sure to be functions: assembly runs through its labels. */
static bool leaves_function(struct binary *binary, u64 first, u64 last)
{
	const struct symtab *symtab = binary__symtab(binary);
	const struct symbol *symbol = symtab__find(symtab, first);

	return symbol && symbol->size && !symbol->label && last - symbol->vaddr >= symbol->size;
}

/* last is the last instruction that ran. Returns NR_RANGE_FAULTS if the range is sound. */
static enum range_fault check_range(const struct coverage *coverage, u64 first, u64 last)
{
	struct binary *binary = coverage->binary;
	size_t size;
	const u8 *code = elf_file__code(binary->code, first, &size);

	if (first > last)
		return RANGE_BACKWARDS;
	if (!code || last - first >= size || (first | last) % ARM64_INSN_SIZE)
		return RANGE_OUTSIDE;
	for (u64 at = 0; at < last - first; at += ARM64_INSN_SIZE) {
		struct insn insn = arm64_insn__decode(load_u32(code + at));

		if (!insn__may_fall_through(&insn) && !spans__find(&coverage->patches, first + at))
			return RANGE_CROSSES_BRANCH;
	}
	return leaves_function(binary, first, last) ? RANGE_LEAVES_FUNCTION : NR_RANGE_FAULTS;
}

/*
 * end is the instruction that branched if it ran, or else the one that an exception came before.
 * Until they are summed up, steps hold the change of weight at their address.
 */
static void add_range(struct coverage *coverage, const struct edge *edge, u64 end, bool ran)
{
	bool sourceless = !edge->key.from_object;
	u64 start = edge->key.start, offset = sourceless ? edge->key.to : edge->key.from;
	u64 first = end - (offset - (start & ~EDGE_RESUMED));
	u64 last = ran ? end : end - ARM64_INSN_SIZE;
	enum range_fault fault = start == EDGE_FAR_START ? RANGE_OUTSIDE : RANGE_LACKS_END;

	if (start == EDGE_NO_START)
		return;
	if (start < EDGE_FAR_START) {
		/* An exception can come before the first instruction of a range. */
		if ((!ran || edge->key.open) && first == last + ARM64_INSN_SIZE)
			return;
		fault = check_range(coverage, first, last);
		/* An exception need not return to where it came: a signal handler may run. */
		if (fault != NR_RANGE_FAULTS && (sourceless || (start & EDGE_RESUMED)))
			fault = RANGE_LACKS_END;
	}
	coverage->nr_ranges += edge->count;
	if (fault != NR_RANGE_FAULTS) {
		coverage->nr_rejected[fault] += edge->count;
		return;
	}
	vec__push(&coverage->steps, (struct step){ first, edge->weight });
	vec__push(&coverage->steps, (struct step){ last + ARM64_INSN_SIZE, -edge->weight });
	vec__push(&coverage->falls, (struct step){ first, edge->weight });
	vec__push(&coverage->falls, (struct step){ end, -edge->weight });
}

/* A module's branch to another object has no distance in the file, and may go to a veneer. */
static bool fits(const struct coverage *coverage, u64 from, u64 to)
{
	struct insn insn = from ? binary__insn(coverage->binary, from) : (struct insn){};

	if (spans__find(&coverage->patches, from))
		return true;
	return insn.type != BRANCH_UNKNOWN && (!insn.distance || !to || to == from + insn.distance);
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

static void add_jump(struct coverage *coverage, const struct edge *edge,
		     const struct branch *branch, u64 from, u64 to)
{
	vec__push(&coverage->jumps, (struct jump){
					    .from = from,
					    .to = to,
					    .outside = to ? (struct place){} : branch->to,
					    .type = branch->kind.type,
					    .weight = edge->weight,
					    .missed = (unsigned __int128)edge->weight *
						      edge->mispredicted / (edge->count ?: 1),
				    });
}

/* The loader writes a module's veneers, so the file has no code for them. */
static bool is_loader_veneer(const struct coverage *coverage, u64 from, enum branch_type type)
{
	size_t size = 0;

	if (!from || coverage->binary->object->kind != OBJECT_MODULE ||
	    (type != BRANCH_IND && type != BRANCH_UNKNOWN))
		return false;
	return !elf_file__code(coverage->binary->code, from, &size) || size < ARM64_INSN_SIZE;
}

static void add_edge(struct coverage *coverage, const bool *ours, const struct edge *edge,
		     const struct branch *branch)
{
	u64 from = vaddr_in(coverage, ours, branch->from),
	    to = vaddr_in(coverage, ours, branch->to);
	enum branch_type type = branch->kind.type;
	/* An exception of unknown type still shows in that it leaves for nowhere known. */
	bool exception = branch_type__is_exception(type) ||
			 (type == BRANCH_UNKNOWN && place__is_absent(branch->to));

	if (is_loader_veneer(coverage, from, type) && !exception) {
		coverage->nr_records += edge->count;
		add_jump(coverage, edge, branch, from, to);
		return;
	}
	if (!edge->key.open && ours[edge->key.from_object]) {
		coverage->nr_records += edge->count;
		if (!exception && !fits(coverage, from, to)) {
			coverage->nr_foreign += edge->count;
			/* What the instruction cannot have done, an interrupt has. */
			exception = type == BRANCH_UNKNOWN;
		}
	}
	if (from)
		add_range(coverage, edge, from, edge->key.open || !exception);
	else if (to && place__is_absent(branch->from))
		add_range(coverage, edge, to, false);
	if (!edge->key.open && !exception && type != BRANCH_ERET && (from || to) &&
	    !place__is_absent(branch->from))
		add_jump(coverage, edge, branch, from, to);
}

static int by_address(const void *left, const void *right)
{
	return CMP(((const struct step *)left)->vaddr, ((const struct step *)right)->vaddr);
}

/* Returns how many are left. */
static size_t sum_steps(struct step *steps, size_t nr_changes)
{
	u64 weight = 0;
	size_t nr = 0;

	if (nr_changes)
		qsort(steps, nr_changes, sizeof(*steps), by_address);
	for (size_t i = 0; i < nr_changes; i++) {
		weight += steps[i].weight;
		nr += !nr || steps[nr - 1].vaddr != steps[i].vaddr;
		steps[nr - 1] = (struct step){ steps[i].vaddr, weight };
	}
	return nr;
}

static int by_ends(const void *left, const void *right)
{
	const struct jump *a = left, *b = right;
	int order = CMP(a->from, b->from) ?: CMP(a->to, b->to) ?: CMP(a->type, b->type);

	return order									 ?:
		       CMP(object__id(a->outside.object), object__id(b->outside.object)) ?:
		       CMP(a->outside.offset, b->outside.offset);
}

static void sum_jumps(struct coverage *coverage)
{
	struct jump *jumps = coverage->jumps.items;
	size_t nr = 0;

	vec__sort(&coverage->jumps, by_ends);
	for (size_t i = 0; i < coverage->jumps.nr; i++) {
		if (nr && !by_ends(&jumps[nr - 1], &jumps[i])) {
			jumps[nr - 1].weight += jumps[i].weight;
			jumps[nr - 1].missed += jumps[i].missed;
		} else {
			jumps[nr++] = jumps[i];
		}
	}
	coverage->jumps.nr = nr;
}

void coverage__init(struct coverage *coverage, const struct edges *edges, struct session *session,
		    struct binary *binary)
{
	bool *ours __autofree = xcalloc(session->objects.all.nr + 1, sizeof(*ours));

	*coverage = (struct coverage){ .binary = binary };
	binary__find_patches(binary, &coverage->patches);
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
	coverage->steps.nr = sum_steps(coverage->steps.items, coverage->steps.nr);
	coverage->falls.nr = sum_steps(coverage->falls.items, coverage->falls.nr);
	sum_jumps(coverage);
}

void coverage__exit(struct coverage *coverage)
{
	spans__exit(&coverage->patches);
	vec__exit(&coverage->steps);
	vec__exit(&coverage->falls);
	vec__exit(&coverage->jumps);
}

u64 coverage__weight(const struct coverage *coverage, u64 vaddr)
{
	size_t nr = vec__count_upto(&coverage->steps, vaddr, vaddr);

	return nr ? coverage->steps.items[nr - 1].weight : 0;
}

u64 coverage__fall(const struct coverage *coverage, u64 vaddr)
{
	size_t nr = vec__count_upto(&coverage->falls, vaddr, vaddr);

	return nr ? coverage->falls.items[nr - 1].weight : 0;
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
