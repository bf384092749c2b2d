// SPDX-License-Identifier: GPL-2.0
/* Propeller's clusters: the basic blocks that ran in each function, in their best order. */
#include "util/fdo/layout.h"
#include "util/fdo/profile.h"
#include "util/symbols/block-map.h"

#define NONE UINT32_MAX

struct name_entry {
	const char *key;
	u32 nr_functions;
};

/* The block that holds the instruction. */
static u32 block_at(const struct block_map *map, u64 vaddr)
{
	size_t nr = vec__count_upto(&map->blocks, vaddr, vaddr);

	return nr && vaddr - map->blocks.items[nr - 1].vaddr < map->blocks.items[nr - 1].size ?
		       nr - 1 :
		       NONE;
}

/* The way on from a block's last instruction, which may be a call that returns. */
static u64 weight_onward(const struct coverage *coverage, const struct code *last)
{
	return branch_type__is_call(last->insn.type) ? coverage__weight(coverage, last->vaddr) :
						       coverage__fall(coverage, last->vaddr);
}

static void add_block(struct layout *layout, const struct coverage *coverage,
		      const struct block_map *map, u32 index)
{
	const struct mapped_block *block = &map->blocks.items[index];
	struct piece piece = { block->size, 0 };
	u64 end = block->vaddr + block->size;
	struct code code = code__over(coverage->binary->code, block->vaddr, end);
	u32 next = index + 1;

	while (code__next(&code))
		piece.heat += weight__round(coverage__weight(coverage, code.vaddr));
	vec__push(&layout->pieces, piece);
	if (!block->size)
		return;
	/* An indirect jump is taken wherever its target lies. */
	coverage__for_each_jump(jump, coverage, block->vaddr, end) {
		u32 target = block_at(map, jump->to);

		if ((jump->type == BRANCH_COND || jump->type == BRANCH_UNCOND) && target != NONE)
			vec__push(&layout->ways, (struct way){ index, target, jump->weight });
	}
	while (next < map->blocks.nr && !map->blocks.items[next].size)
		next++;
	if (next < map->blocks.nr)
		vec__push(&layout->ways,
			  (struct way){ index, next, weight_onward(coverage, &code) });
}

/* Empty blocks go with the block that they fall into. */
static void write_block(struct out *out, const struct block_map *map, u32 index)
{
	const struct mapped_block *blocks = map->blocks.items;
	u32 first = index;

	while (first && !blocks[first - 1].size && blocks[first - 1].vaddr == blocks[index].vaddr)
		first--;
	for (; first <= index; first++)
		if (blocks[first].id)
			out__printf(out, " %u", blocks[first].id);
}

static void write_function(struct out *out, const struct coverage *coverage,
			   const struct block_map *map, const char *name, u32 entry)
{
	struct layout layout __cleanup(layout__exit) = {};

	for (u32 i = 0; i < map->blocks.nr; i++)
		add_block(&layout, coverage, map, i);
	layout__chain(&layout, entry);
	out__printf(out, "f %s\nc 0", name);
	vec__for_each(block, &layout.order)
		if (*block == entry || layout.pieces.items[*block].heat)
			write_block(out, map, *block);
	out__putc(out, '\n');
}

static struct name_entry *entry_of(struct hash *names, struct binary *binary, const char *raw)
{
	const char *name = strpool__add(binary->names, raw);

	return hash__get(names, &name);
}

static struct brbe_err *write_propeller(struct profile *profile, struct out *out)
{
	struct hash names __cleanup(hash__exit) = HASH_OF(struct name_entry);
	struct binary *binary = profile->coverage.binary;
	struct block_map map __cleanup(block_map__exit);

	/* Ids mean nothing in another function, so a name that several share cannot be used. */
	for (block_map__init(&map, binary); block_map__next(&map);) {
		const struct symbol *symbol = symtab__find(binary__symtab(binary), map.entry);

		if (symbol && symbol->vaddr == map.entry)
			entry_of(&names, binary, symbol->raw)->nr_functions++;
	}
	TRY(TAKE(map.err));
	block_map__exit(&map);
	profile->nr_functions = 0;
	for (block_map__init(&map, binary); block_map__next(&map);) {
		const struct hot_symbol *hot = hot_symbols__find(&profile->hot, map.entry);
		u32 entry = block_at(&map, map.entry);

		if (!hot || hot->start != map.entry || entry == NONE ||
		    strpbrk(hot->symbol->raw, " \n") ||
		    entry_of(&names, binary, hot->symbol->raw)->nr_functions != 1)
			continue;
		if (!profile->nr_functions++)
			out__puts(out, "v1\n");
		write_function(out, &profile->coverage, &map, hot->symbol->raw, entry);
	}
	if (!profile->nr_functions)
		return brbe_err__new(
			"%s: no function that ran has a map of its basic blocks and a name of its own, so the profile would be empty; rebuild with -fbasic-block-address-map -funique-internal-linkage-names",
			binary->code->path);
	return NULL;
}

static struct brbe_err *check(const struct profile *profile)
{
	struct block_map map __cleanup(block_map__exit);

	block_map__init(&map, profile->coverage.binary);
	return TAKE(map.err);
}

static char *advise(const struct profile *profile __maybe_unused, const char *path)
{
	return xasprintf(
		"in clang's flags, replace -fbasic-block-address-map by: -ffunction-sections -fbasic-block-sections=list=%s",
		path);
}

const struct format format_propeller = {
	.name = "propeller",
	.suffix = "propeller",
	.check = check,
	.write = write_propeller,
	.advise = advise,
};
