// SPDX-License-Identifier: GPL-2.0
#include "util/flow/cfg.h"

#include "util/flow/cfg-inferred.h"
#include "util/flow/observation.h"

/* Of a run that leaves its function without a branch, as assembly does. */
#define STRAY_RUN_MAX 4096

/* Until they are summed up, ran to cycles hold the change from the instruction before. */
struct insn_sums {
	u64 ran;
	u64 fell_in;
	u64 timed, cycles; /* passes with a cycle count, and their share of it in WEIGHT_ONE */
	u32 barriers;	   /* before it: instructions that cannot fall through */
	bool leader;
};

/* An edge in the function's terms. */
struct record_view {
	const struct edge *edge;
	struct branch branch;
	const struct spot *from, *to;
	const struct cfg_insn *site, *target; /* NULL if outside */
	bool interrupts;		      /* it left before the instruction at its source ran */
	bool source_ran;
};

struct builder {
	struct cfg *cfg;
	struct insn_sums *sums; /* for each instruction, and two more */
	s64 *unpaired;		/* by block: records without a run, less runs without a record */
	VEC(struct record_view) records;
};

/* A symbol without a size reaches as far as its name is given. */
static u64 size_of(const struct cfg *cfg, u64 most)
{
	const struct symbol *symbol = cfg->routine->key;
	u64 size = symbol->size;

	while (!symbol->size && size < most &&
	       symtab__find(binary__symtab(cfg->binary), cfg->start + size) == symbol)
		size++;
	return MIN(size, most);
}

static struct brbe_err *read_insns(struct cfg *cfg)
{
	const struct elf_file *file = cfg->binary->code;
	size_t size;

	if (!file || !elf_file__code(file, cfg->start, &size))
		return brbe_err__new(
			"%s: its code is not at hand; give %s", cfg->routine->spot->name,
			cfg->binary->object->kind == OBJECT_KERNEL ? "--vmlinux" :
								     "--binary or --symfs");
	if (file->arch == CPU_ARCH_OTHER)
		return brbe_err__new(
			"%s: its code is neither AArch64 nor x86, so it cannot be read",
			file->path);
	cfg->end = cfg->start + size_of(cfg, size);
	for (struct code code = code__over(file, cfg->start, cfg->end); code__next(&code);)
		vec__push(&cfg->insns, (struct cfg_insn){ code.vaddr, code.insn, 0 });
	return cfg->insns.nr ? NULL : brbe_err__new("%s: has no code", cfg->routine->spot->name);
}

static size_t insns_before(const struct cfg *cfg, u64 vaddr)
{
	return vaddr ? vec__count_upto(&cfg->insns, vaddr, vaddr - 1) : 0;
}

const struct cfg_insn *cfg__insn_at(const struct cfg *cfg, u64 vaddr)
{
	size_t at = insns_before(cfg, vaddr);

	return at < cfg->insns.nr && cfg->insns.items[at].vaddr == vaddr ? &cfg->insns.items[at] :
									   NULL;
}

struct place cfg__place(const struct cfg *cfg, u64 vaddr)
{
	const struct spot *spot = cfg->routine->spot;

	return (struct place){ spot->place.object,
			       spot->place.offset + (vaddr - spot->site.vaddr) };
}

static const struct cfg_insn *insn_of(const struct cfg *cfg, const struct spot *spot, u64 back)
{
	return spot->site.binary == cfg->binary ? cfg__insn_at(cfg, spot->site.vaddr - back) : NULL;
}

static struct record_view view_edge(const struct cfg *cfg, const struct routines *routines,
				    const struct edge *edge)
{
	struct session *session = routines->session;
	struct record_view view = { edge, edges__branch(routines->edges, &session->objects, edge),
				    .source_ran = true };
	bool after_svc = false;

	if (!edge->key.open) {
		enum branch_type type;

		branch__infer_type(&view.branch, session->symbolizer);
		if (view.branch.kind.type == BRANCH_UNKNOWN && branch__leaves_kernel(&view.branch))
			view.branch.kind.type = BRANCH_ERET;
		type = view.branch.kind.type;
		after_svc = type == BRANCH_SYSCALL && cfg->binary->code->arch == CPU_ARCH_ARM64;
		view.interrupts = type == BRANCH_UNKNOWN ?
					  place__is_absent(view.branch.to) :
					  type != BRANCH_SYSCALL && branch_type__is_exception(type);
		view.source_ran = !after_svc && !view.interrupts;
	}
	view.from = spots__get(&session->spots, view.branch.from);
	view.to = spots__get(&session->spots, view.branch.to);
	view.site = insn_of(cfg, view.from, after_svc ? ARM64_INSN_SIZE : 0);
	view.target = insn_of(cfg, view.to, 0);
	return view;
}

/* The kernel patches its own jumps away, and on x86 the calls that trace a function's entry. */
static bool is_barrier(const struct cfg *cfg, const struct insn *insn)
{
	bool patched = insn->type == BRANCH_UNCOND ||
		       (insn->type == BRANCH_CALL && cfg->binary->code->arch == CPU_ARCH_X86);

	return !insn__may_fall_through(insn) && !(cfg->routine->spot->kernel && patched);
}

static void find_leaders(struct builder *builder)
{
	const struct cfg *cfg = builder->cfg;
	const struct cfg_insn *insns = cfg->insns.items;
	struct insn_sums *sums = builder->sums;

	sums[0].leader = true;
	for (size_t i = 0; i < cfg->insns.nr; i++) {
		const struct insn *insn = &insns[i].insn;
		const struct cfg_insn *target =
			insn->direct ? cfg__insn_at(cfg, insns[i].vaddr + insn->distance) : NULL;

		sums[i + 1].barriers = sums[i].barriers + is_barrier(cfg, insn);
		sums[i + 1].leader |= insn->type != BRANCH_UNKNOWN;
		if (target)
			sums[target - insns].leader = true;
	}
	/* An interrupt can come anywhere, and must not cut the blocks to pieces. */
	vec__for_each(view, &builder->records) {
		if (view->site && !view->edge->key.open && !view->interrupts)
			sums[view->site - insns + 1].leader = true;
		if (view->target && view->branch.kind.type != BRANCH_ERET)
			sums[view->target - insns].leader = true;
	}
}

void cfg__add_to_block(struct cfg *cfg, u32 insn, bool leads)
{
	if (leads || !insn)
		vec__push(&cfg->blocks, (struct cfg_block){ .vaddr = cfg->insns.items[insn].vaddr,
							    .first = insn });
	vec__last(&cfg->blocks)->last = insn;
	cfg->insns.items[insn].block = cfg->blocks.nr - 1;
}

static bool is_straight(const struct cfg *cfg, u64 first, u64 end)
{
	struct code code = code__over(cfg->binary->code, first, end);

	if (end - first > STRAY_RUN_MAX)
		return false;
	while (code__next(&code))
		if (is_barrier(cfg, &code.insn))
			return false;
	return code.end == end;
}

/* Counts the instructions between the older record and this one. False if that is no run. */
static bool add_run(struct builder *builder, const struct record_view *view)
{
	const struct edge *edge = view->edge;
	const struct cfg *cfg = builder->cfg;
	struct insn_sums *sums = builder->sums;
	u64 source = view->from->site.vaddr,
	    first = source - (edge->key.from - edge__run_start(edge));
	/* The last address that control reached. */
	u64 reached = view->source_ran || view->interrupts ? source : source - ARM64_INSN_SIZE;
	bool stray = first < cfg->start || reached >= cfg->end;
	size_t low = insns_before(cfg, first), high = insns_before(cfg, source + view->source_ran);
	size_t top = insns_before(cfg, MIN(reached, cfg->end));

	if (edge__run_start(edge) >= EDGE_FAR_START || view->from->site.binary != cfg->binary ||
	    first > reached || first >= cfg->end || reached < cfg->start)
		return false;
	if (stray ? !is_straight(cfg, first, reached) : sums[top].barriers != sums[low].barriers)
		return false;
	sums[low].ran += edge->count;
	sums[high].ran -= edge->count;
	sums[low + (first >= cfg->start)].fell_in += edge->count;
	sums[top + 1].fell_in -= edge->count;
	if (edge->cycles && high > low) {
		u64 length =
			stray ? code__count(cfg->binary->code, first, reached) + 1 : high - low;
		u64 share = (unsigned __int128)edge->cycles * WEIGHT_ONE / length;

		sums[low].timed += edge->count;
		sums[high].timed -= edge->count;
		sums[low].cycles += share;
		sums[high].cycles -= share;
	}
	return true;
}

void cfg__add_arc(struct cfg *cfg, struct arc arc)
{
	struct arc *sum = hash__get(&cfg->arcs, &arc.key);

	sum->count += arc.count;
	sum->paired += arc.paired;
	sum->mispredicted += arc.mispredicted;
}

static void add_branch(struct cfg *cfg, const struct record_view *view)
{
	const struct edge *edge = view->edge;
	enum branch_type type = view->branch.kind.type;
	bool jump = type == BRANCH_COND || type == BRANCH_UNCOND || type == BRANCH_IND ||
		    type == BRANCH_UNKNOWN;
	struct arc arc = { .key = { .kind = ARC_BRANCH, .type = type },
			   .count = edge->count,
			   .paired =
				   cfg->exact || edge->key.start != EDGE_NO_START ? edge->count : 0,
			   .mispredicted = edge->mispredicted };

	if (view->site && !view->interrupts) {
		cfg->blocks.items[view->site->block].taken += edge->count;
		cfg->blocks.items[view->site->block].mispredicted += edge->mispredicted;
	}
	if (view->site) {
		arc.key.from = (s32)view->site->block;
		arc.key.to = view->target && jump ? (s32)view->target->block : CFG_OUTSIDE;
		arc.key.other = view->target && jump ? NULL : view->to->function;
		cfg__add_arc(cfg, arc);
	}
	if (view->target && !(view->site && jump)) {
		arc.key.from = CFG_OUTSIDE;
		arc.key.to = (s32)view->target->block;
		arc.key.other = view->from->function;
		cfg__add_arc(cfg, arc);
	}
}

static void add_record(struct builder *builder, const struct record_view *view)
{
	const struct edge *edge = view->edge;
	struct cfg *cfg = builder->cfg;
	bool ran = add_run(builder, view);

	if (edge->key.open) {
		const struct cfg_insn *end = ran ? view->site : NULL;

		/* A signal can come before the first instruction of a run. */
		if (edge__run_start(edge) == edge->key.from + ARM64_INSN_SIZE)
			end = insn_of(cfg, view->from, -ARM64_INSN_SIZE);
		if (end)
			builder->unpaired[end->block] -= (s64)edge->count;
		return;
	}
	if (view->site && !ran) {
		builder->unpaired[view->site->block] += (s64)edge->count;
		if (edge->key.start != EDGE_NO_START && edge->key.start != EDGE_LOST_START)
			cfg->nr_rejected += edge->count;
	}
	add_branch(cfg, view);
}

static void add_plain_arc(struct cfg *cfg, s32 from, s32 to, enum arc_kind kind, u64 count)
{
	if (count)
		cfg__add_arc(cfg, (struct arc){ .key = { from, to, kind, BRANCH_UNKNOWN, NULL },
						.count = count,
						.paired = count });
}

void cfg__add_fall(struct cfg *cfg, s32 block, u64 count)
{
	add_plain_arc(cfg, block, block + 1 < (s32)cfg->blocks.nr ? block + 1 : CFG_OUTSIDE,
		      ARC_FALL, count);
}

static void sum_block(struct builder *builder, s32 number)
{
	struct cfg *cfg = builder->cfg;
	struct cfg_block *block = &cfg->blocks.items[number];
	const struct insn_sums *sums = builder->sums;
	u64 ran = sums[block->last].ran, fell = sums[block->last + 1].fell_in;
	s64 unpaired = builder->unpaired[number];

	for (u32 i = block->first; i <= block->last; i++)
		if (sums[i].timed)
			block->cycles +=
				(double)sums[i].cycles / WEIGHT_ONE / (double)sums[i].timed;
	block->count = ran + MAX(unpaired, 0);
	block->taken_share = -1;
	if (cfg__ending(cfg, number)->insn.type == BRANCH_COND && block->count)
		block->taken_share = cfg->exact || !ran ?
					     (double)block->taken / (double)block->count :
					     1 - (double)fell / (double)ran;
	cfg__add_fall(cfg, number, fell);
	if (cfg->exact && unpaired > 0)
		add_plain_arc(cfg, CFG_OUTSIDE, number, ARC_START, unpaired);
	if (cfg->exact && unpaired < 0)
		add_plain_arc(cfg, number, CFG_OUTSIDE, ARC_END, -unpaired);
}

static int by_source(const void *left, const void *right, void *arg __maybe_unused)
{
	const struct arc *a = left, *b = right;

	return CMP(a->key.from, b->key.from)	     ?:
		       CMP(b->count, a->count)	     ?:
		       CMP(a->key.to, b->key.to)     ?:
		       CMP(a->key.kind, b->key.kind) ?:
		       CMP(a->key.type, b->key.type) ?:
						       strcmp(a->key.other ?: "", b->key.other ?: "");
}

static bool is_repeated(const struct cfg *cfg, const struct record_view *view)
{
	return view->from->site.binary == cfg->binary &&
	       edge__is_repeated(view->edge, cfg->binary, view->from->site.vaddr);
}

static void count_paths(struct cfg *cfg, const struct routines *routines)
{
	struct insn_sums *sums __autofree = xcalloc(cfg->insns.nr + 2, sizeof(*sums));
	struct builder builder = { .cfg = cfg, .sums = sums };
	s64 *unpaired __autofree = NULL;

	vec__for_each(edge, &cfg->routine->edges) {
		struct record_view view;

		if (edge__evidence(*edge) != EVIDENCE_PATHS)
			continue;
		view = view_edge(cfg, routines, *edge);
		if (!is_repeated(cfg, &view))
			vec__push(&builder.records, view);
	}
	find_leaders(&builder);
	for (u32 i = 0; i < cfg->insns.nr; i++)
		cfg__add_to_block(cfg, i, sums[i].leader);
	unpaired = xcalloc(cfg->blocks.nr, sizeof(*unpaired));
	builder.unpaired = unpaired;
	vec__for_each(view, &builder.records)
		add_record(&builder, view);
	vec__exit(&builder.records);
	for (size_t i = 1; i <= cfg->insns.nr; i++) {
		sums[i].ran += sums[i - 1].ran;
		sums[i].fell_in += sums[i - 1].fell_in;
		sums[i].timed += sums[i - 1].timed;
		sums[i].cycles += sums[i - 1].cycles;
	}
	add_plain_arc(cfg, CFG_OUTSIDE, 0, ARC_FALL, sums[0].fell_in);
	for (size_t i = 0; i < cfg->blocks.nr; i++)
		sum_block(&builder, (s32)i);
}

struct brbe_err *cfg__init(struct cfg *cfg, const struct routines *routines,
			   const struct routine *routine)
{
	const struct coverage *seen;

	*cfg = (struct cfg){ .routine = routine,
			     .binary = routine->spot->site.binary,
			     .start = routine->key->vaddr,
			     .arcs = HASH_OF(struct arc) };
	TRY(read_insns(cfg));
	seen = routines__observe(routines, cfg->binary);
	cfg->evidence = seen ? seen->evidence : EVIDENCE_PATHS;
	cfg->exact = cfg->evidence == EVIDENCE_PATHS && !routines->session->sampled;
	cfg->nr_records = routine->nr_of_kind[cfg->evidence];
	for (size_t i = 0; i < NR_EVIDENCES; i++)
		cfg->nr_unused += i == cfg->evidence ? 0 : routine->nr_of_kind[i];
	if (cfg->evidence == EVIDENCE_PATHS)
		count_paths(cfg, routines);
	else
		cfg__infer(cfg, seen, routines->session);
	hash__sort(&cfg->arcs, by_source, NULL);
	return NULL;
}

void cfg__exit(struct cfg *cfg)
{
	vec__exit(&cfg->insns);
	vec__exit(&cfg->blocks);
	hash__exit(&cfg->arcs);
}

s32 cfg__resumed_block(const struct cfg *cfg, const struct arc *arc)
{
	enum branch_type left, back = arc->key.type;

	if (arc->key.from != CFG_OUTSIDE || arc->key.to <= 0 || arc->key.kind != ARC_BRANCH)
		return CFG_OUTSIDE;
	left = cfg__ending(cfg, arc->key.to - 1)->insn.type;
	/* longjmp comes back from setjmp with a jump. */
	if (branch_type__is_call(left) ?
		    back == BRANCH_RET || back == BRANCH_IND :
		    left == BRANCH_SYSCALL && (back == BRANCH_ERET || back == BRANCH_SYSRET))
		return arc->key.to - 1;
	return CFG_OUTSIDE;
}
