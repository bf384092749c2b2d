// SPDX-License-Identifier: GPL-2.0
#include "util/flow/cfg-inferred.h"

#include "util/flow/inference.h"
#include "util/flow/skeleton.h"

static void cut_blocks(struct cfg *cfg, const struct coverage *seen)
{
	struct skeleton skeleton __cleanup(vec__exit) = {};

	skeleton__init(&skeleton, seen, cfg->start, cfg->end);
	for (u32 i = 0; i < cfg->insns.nr; i++)
		cfg__add_to_block(cfg, i, skeleton__at(&skeleton, cfg->insns.items[i].vaddr));
}

/* NULL if the place is not known. */
static const char *name_at(const struct cfg *cfg, struct session *session, u64 vaddr,
			   struct place outside)
{
	struct place place = vaddr ? cfg__place(cfg, vaddr) : outside;

	return place__is_absent(place) ? NULL : spots__get(&session->spots, place)->function;
}

static void add_jump(struct cfg *cfg, struct session *session, const struct jump *jump)
{
	const struct cfg_insn *site = cfg__insn_at(cfg, jump->from),
			      *target = cfg__insn_at(cfg, jump->to);
	struct arc arc = { .key = { CFG_OUTSIDE, CFG_OUTSIDE, ARC_BRANCH, jump->type, NULL },
			   .count = weight__round(jump->weight),
			   .mispredicted = weight__round(jump->missed) };

	if (site) {
		arc.key.from = (s32)site->block;
		cfg->blocks.items[site->block].taken += arc.count;
		cfg->blocks.items[site->block].mispredicted += arc.mispredicted;
	}
	if (target && !branch_type__is_call(jump->type))
		arc.key.to = (s32)target->block;
	else
		arc.key.other = name_at(cfg, session, jump->to, jump->outside);
	arc.paired = arc.count;
	if (site || target)
		cfg__add_arc(cfg, arc);
}

/* Whatever ran in a block and did not come from within the function. */
static void add_entries(struct cfg *cfg)
{
	u64 *entered __autofree = xcalloc(cfg->blocks.nr, sizeof(*entered));

	hash__for_each(const struct arc, arc, &cfg->arcs)
		if (arc->key.to != CFG_OUTSIDE)
			entered[arc->key.to] += arc->count;
	for (size_t i = 0; i < cfg->blocks.nr; i++) {
		u64 count =
			cfg->blocks.items[i].count - MIN(entered[i], cfg->blocks.items[i].count);

		if (count)
			cfg__add_arc(cfg, (struct arc){ .key = { CFG_OUTSIDE, (s32)i, ARC_BRANCH,
								 BRANCH_UNKNOWN, "outside" },
							.count = count,
							.paired = count });
	}
}

void cfg__infer(struct cfg *cfg, const struct coverage *seen, struct session *session)
{
	struct coverage inferred __cleanup(coverage__exit) = {};

	coverage__infer_function(&inferred, seen, cfg->start, cfg->end);
	cut_blocks(cfg, seen);
	vec__for_each(jump, &inferred.jumps)
		add_jump(cfg, session, jump);
	for (size_t i = 0; i < cfg->blocks.nr; i++) {
		struct cfg_block *block = &cfg->blocks.items[i];
		const struct cfg_insn *last = cfg__ending(cfg, i);

		block->count = weight__round(coverage__weight(&inferred, block->vaddr));
		block->taken_share = last->insn.type == BRANCH_COND && block->count ?
					     (double)block->taken / (double)block->count :
					     -1;
		cfg__add_fall(cfg, (s32)i, weight__round(coverage__fall(&inferred, last->vaddr)));
	}
	add_entries(cfg);
}
