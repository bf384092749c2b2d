// SPDX-License-Identifier: GPL-2.0
#include "util/flow/observation.h"

#include "util/symbols/patches.h"

/* The edges of one jump that have one start. Each has its own rate of misses. */
struct jump_part {
	struct jump jump;
	u64 start, count, mispredicted;
};

struct observer {
	struct coverage *coverage;
	struct binary *binary;
	struct symbolizer *symbolizer;
	const bool *ours; /* by object id */
	VEC(struct jump_part) parts;
};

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

/* Of the instructions in [first, end). Returns NR_RANGE_FAULTS if the range is sound. */
static enum range_fault check_range(const struct observer *o, u64 first, u64 end)
{
	struct code code = code__over(o->binary->code, first, end);

	if (first >= end)
		return RANGE_BACKWARDS;
	if (end - first > code.size)
		return RANGE_OUTSIDE;
	while (code__next(&code) && code.end < end)
		if (!insn__may_fall_through(&code.insn) &&
		    !spans__find(&o->coverage->patches, code.vaddr))
			return RANGE_CROSSES_BRANCH;
	if (code.end != end)
		return RANGE_OUTSIDE;
	return leaves_function(o->binary, first, code.vaddr) ? RANGE_LEAVES_FUNCTION :
							       NR_RANGE_FAULTS;
}

static u64 end_of(const struct observer *o, u64 vaddr)
{
	return vaddr + (o->binary->code->arch == CPU_ARCH_ARM64 ?
				ARM64_INSN_SIZE :
				MAX(binary__insn(o->binary, vaddr).size, 1));
}

/*
 * A previous target gives a range with every branch of a run, so the start of a long run is in many
 * samples. Only the part since the branch before this one is seen once for each pass.
 */
static void add_approach(struct observer *o, u64 first, u64 last, u64 weight)
{
	u64 before = 0;

	for (struct code code = code__over(o->binary->code, first, last); code__next(&code);)
		before = code.insn.type == BRANCH_COND ? code.vaddr : before;
	if (!before)
		vec__push(&o->coverage->landings, (struct step){ first, weight });
	coverage__add_fall(o->coverage, before ?: first, last, weight);
}

/* last is the instruction that branched if it ran, or else the one that an exception came before.
 */
static void add_range(struct observer *o, const struct edge *edge, u64 last, bool ran)
{
	bool sourceless = !edge->key.from_object;
	u64 start = edge->key.start, offset = sourceless ? edge->key.to : edge->key.from;
	u64 resumed = o->binary->code->arch == CPU_ARCH_ARM64 ? start & EDGE_RESUMED : 0;
	u64 first = last - (offset - (start - resumed)), end = ran ? end_of(o, last) : last;
	enum range_fault fault = start == EDGE_FAR_START ? RANGE_OUTSIDE : RANGE_LACKS_END;

	if (start == EDGE_NO_START)
		return;
	if (start < EDGE_FAR_START) {
		/* An exception can come before the first instruction of a range. */
		if ((!ran || edge->key.open) && first == end)
			return;
		fault = check_range(o, first, end);
		/* An exception need not return to where it came: a signal handler may run. */
		if (fault != NR_RANGE_FAULTS && (sourceless || resumed))
			fault = RANGE_LACKS_END;
	}
	o->coverage->nr_ranges += edge->count;
	if (fault != NR_RANGE_FAULTS)
		o->coverage->nr_rejected[fault] += edge->count;
	else if (edge->key.kind.single)
		add_approach(o, first, last, edge->weight);
	else
		coverage__add_run(o->coverage, first, last, end, edge->weight);
}

/* A module's branch to another object has no distance in the file, and may go to a veneer. */
static bool fits(const struct observer *o, u64 from, u64 to)
{
	struct insn insn = from ? binary__insn(o->binary, from) : (struct insn){};

	if (spans__find(&o->coverage->patches, from))
		return true;
	return insn.type != BRANCH_UNKNOWN && (!insn.distance || !to || to == from + insn.distance);
}

/* 0 if the place is not in the binary. */
static u64 vaddr_in(const struct observer *o, struct place place)
{
	u64 vaddr;

	if (!o->ours[object__id(place.object)] || !binary__vaddr(o->binary, place.offset, &vaddr))
		return 0;
	return vaddr;
}

/* Early SPE does not tell a return from another indirect branch. Only the code at its source can.
 */
static bool may_be_return(const struct observer *o, const struct branch *branch)
{
	struct site site;

	if (branch->kind.type != BRANCH_IND || !branch->kind.single)
		return branch->kind.type == BRANCH_UNKNOWN;
	return !symbolizer__site(o->symbolizer, branch->from, &site) || !site.binary->code;
}

static enum branch_type type_of(const struct observer *o, const struct branch *branch, u64 from,
				u64 to)
{
	const struct symbol *symbol;

	if (from || !may_be_return(o, branch))
		return branch->kind.type;
	/* Little else enters a function in the middle from another binary. */
	symbol = symtab__find(binary__symtab(o->binary), to);
	return symbol && symbol->vaddr != to ? BRANCH_RET : branch->kind.type;
}

static void add_jump(struct observer *o, const struct edge *edge, const struct branch *branch,
		     u64 from, u64 to)
{
	struct jump jump = { .from = from,
			     .to = to,
			     .outside = to ? (struct place){} : branch->to,
			     .type = type_of(o, branch, from, to),
			     .weight = edge->weight };

	vec__push(&o->parts,
		  (struct jump_part){ jump, edge->key.start, edge->count, edge->mispredicted });
}

/* The loader writes a module's veneers, so the file has no code for them. */
static bool is_loader_veneer(const struct observer *o, u64 from, enum branch_type type)
{
	return from && o->binary->object->kind == OBJECT_MODULE &&
	       (type == BRANCH_IND || type == BRANCH_UNKNOWN) &&
	       !binary__insn(o->binary, from).size;
}

/* A branch can follow itself only if the code at its target runs straight back to it. */
bool edge__is_repeated(const struct edge *edge, const struct binary *binary, u64 from)
{
	const struct edge_key *key = &edge->key;
	struct code code;

	if (binary->code->arch != CPU_ARCH_X86 || key->open || key->start != key->to ||
	    key->from_object != key->to_object)
		return false;
	code = code__over(binary->code, from + (key->to - key->from), from);
	while (code__next(&code))
		if (!insn__may_fall_through(&code.insn) && !object__in_kernel(binary->object))
			return true;
	return code.end != from;
}

static void add_branch(struct observer *o, const struct edge *edge, const struct branch *branch)
{
	u64 from = vaddr_in(o, branch->from), to = vaddr_in(o, branch->to);
	enum branch_type type = branch->kind.type;
	/* An exception of unknown type still shows in that it leaves for nowhere known. */
	bool exception = branch_type__is_exception(type) ||
			 (type == BRANCH_UNKNOWN && place__is_absent(branch->to));
	/* BRBE gives the instruction after a system call, and the LBR the call itself. */
	bool ran =
		edge->key.open || (type == BRANCH_SYSCALL && o->binary->code->arch == CPU_ARCH_X86);

	if (is_loader_veneer(o, from, type) && !exception) {
		add_jump(o, edge, branch, from, to);
		return;
	}
	if (from && edge__is_repeated(edge, o->binary, from))
		return;
	if (!edge->key.open && o->ours[edge->key.from_object] && !exception && !fits(o, from, to)) {
		o->coverage->nr_foreign += edge->count;
		/* What the instruction cannot have done, an interrupt has. */
		exception = type == BRANCH_UNKNOWN;
	}
	if (from)
		add_range(o, edge, from, ran || !exception);
	else if (to && place__is_absent(branch->from))
		add_range(o, edge, to, false);
	if (!edge->key.open && !exception && !branch_type__ends_exception(type) && (from || to) &&
	    !place__is_absent(branch->from) && !branch__leaves_kernel(branch))
		add_jump(o, edge, branch, from, to);
}

static void add_mark(struct observer *o, const struct edge *edge, struct place place)
{
	u64 vaddr = vaddr_in(o, place);

	if (!vaddr)
		return;
	if (!edge->key.open && binary__insn(o->binary, vaddr).type != BRANCH_COND &&
	    !spans__find(&o->coverage->patches, vaddr))
		o->coverage->nr_foreign += edge->count;
	else
		vec__push(&o->coverage->marks, (struct step){ vaddr, edge->weight });
	add_range(o, edge, vaddr, true);
}

static void choose_evidence(struct coverage *coverage, const struct edges *edges, const bool *ours)
{
	u64 *counts = coverage->nr_unused, all[NR_EVIDENCES] = {};

	hash__for_each(const struct edge, edge, &edges->table) {
		enum evidence evidence = edge__evidence(edge);

		if (edge->key.open && evidence != EVIDENCE_POINTS)
			continue;
		all[evidence] += edge->count;
		counts[evidence] += ours[edge->key.from_object] ? edge->count : 0;
	}
	coverage->evidence = !edges->nr_branches			       ? EVIDENCE_POINTS :
			     counts[EVIDENCE_SINGLES] > counts[EVIDENCE_PATHS] ? EVIDENCE_SINGLES :
										 EVIDENCE_PATHS;
	coverage->nr_records = counts[coverage->evidence];
	coverage->nr_everywhere = all[coverage->evidence];
	counts[coverage->evidence] = 0;
}

static int by_part(const void *left, const void *right)
{
	const struct jump_part *a = left, *b = right;

	return jump__compare(&a->jump, &b->jump) ?: CMP(a->start, b->start);
}

/* Sums come before the division, so that it does not matter how the edges were split. */
static void join_parts(struct observer *o)
{
	const struct jump_part *parts = o->parts.items;

	vec__sort(&o->parts, by_part);
	for (size_t i = 0; i < o->parts.nr;) {
		struct jump_part sum = parts[i];

		for (i++; i < o->parts.nr && !by_part(&sum, &parts[i]); i++) {
			sum.jump.weight += parts[i].jump.weight;
			sum.count += parts[i].count;
			sum.mispredicted += parts[i].mispredicted;
		}
		sum.jump.missed =
			(unsigned __int128)sum.jump.weight * sum.mispredicted / (sum.count ?: 1);
		vec__push(&o->coverage->jumps, sum.jump);
	}
}

static int by_target(const void *left, const void *right)
{
	const struct jump *a = left, *b = right;

	return CMP(a->to, b->to) ?: jump__compare(a, b);
}

void coverage__observe(struct coverage *coverage, const struct edges *edges,
		       struct session *session, struct binary *binary)
{
	bool *ours __autofree = xcalloc(session->objects.all.nr + 1, sizeof(*ours));
	struct observer o = { .coverage = coverage,
			      .binary = binary,
			      .symbolizer = session->symbolizer,
			      .ours = ours };

	*coverage = (struct coverage){ .binary = binary };
	binary__find_patches(binary, &coverage->patches);
	vec__for_each(object, &session->objects.all)
		ours[(*object)->id] = binary__is_object(binary, session, *object);
	choose_evidence(coverage, edges, ours);
	hash__for_each(const struct edge, edge, &edges->table) {
		struct branch branch;

		if ((!ours[edge->key.from_object] && !ours[edge->key.to_object]) ||
		    edge__evidence(edge) != coverage->evidence)
			continue;
		branch = edges__branch(edges, &session->objects, edge);
		if (coverage->evidence == EVIDENCE_POINTS || branch.kind.not_taken) {
			add_mark(&o, edge, branch.from);
			continue;
		}
		branch__infer_type(&branch, session->symbolizer);
		add_branch(&o, edge, &branch);
	}
	join_parts(&o);
	coverage__seal(coverage);
	for (size_t i = 0; coverage->evidence == EVIDENCE_SINGLES && i < coverage->jumps.nr; i++)
		vec__push(&coverage->arrivals, coverage->jumps.items[i]);
	vec__sort(&coverage->arrivals, by_target);
	vec__exit(&o.parts);
}
