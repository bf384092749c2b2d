// SPDX-License-Identifier: GPL-2.0
#include "util/flow/tally.h"

#define TAG_USED BIT(0)

void tally__init(struct tally *tally, unsigned int bits)
{
	size_t size = sizeof(struct tally_slot) << bits;

	*tally = (struct tally){ .slots = xcalloc_huge(size),
				 .bits = bits,
				 .used = xcalloc(BIT(bits) / 4, sizeof(*tally->used)) };
}

void tally__exit(struct tally *tally)
{
	free(tally->slots);
	free(tally->used);
}

void tally__clear(struct tally *tally)
{
	while (tally->nr_used)
		tally->slots[tally->used[--tally->nr_used]] = (struct tally_slot){};
}

u64 tally__weight(const struct sample *sample)
{
	u64 cycles = 0, known = 0;

	for (u64 i = 0; i < sample->nr_entries; i++) {
		u64 n = branch_flags__cycles(sample__entry(sample, i).flags);

		cycles += n;
		known += n != 0;
	}
	return cycles ? known * TALLY_WEIGHT_ONE / cycles : 0;
}

static inline bool holds(const struct tally_slot *slot, u64 from, u64 to, u64 start, u64 tag)
{
	return !((slot->from ^ from) | (slot->to ^ to) | (slot->start ^ start) | (slot->tag ^ tag));
}

static __noinline struct tally_slot *probe(struct tally *tally, u64 at, u64 from, u64 to, u64 start,
					   u64 tag)
{
	for (;; at = (at + 1) & (BIT(tally->bits) - 1)) {
		struct tally_slot *slot = &tally->slots[at];

		if (!slot->tag) {
			*slot = (struct tally_slot){
				.from = from, .to = to, .start = start, .tag = tag
			};
			tally->used[tally->nr_used++] = at;
		}
		if (holds(slot, from, to, start, tag))
			return slot;
	}
}

/* The three addresses differ in their low bits, so each is turned to a place of its own. */
static inline u64 home(u64 from, u64 to, u64 start, u64 salt, unsigned int shift)
{
	return ((from ^ (to << 21 | to >> 43) ^ (start << 42 | start >> 22) ^ salt) *
		0x9e3779b97f4a7c15ULL) >>
	       shift;
}

static __noinline u64 start_after_half(u64 from, u64 flags)
{
	enum branch_type type = branch_flags__type(flags);

	if (!from)
		return 0;
	return (type == BRANCH_UNKNOWN || branch_type__is_exception(type) ? from : 0) |
	       TALLY_NO_TARGET;
}

static inline __attribute__((always_inline)) void
add_entries(struct tally *tally, const struct sample *sample, u64 context, const u64 *weights,
	    u64 index_mask, bool ranges, u64 start)
{
	const u64 base = context << TALLY_CONTEXT_SHIFT | TAG_USED, salt = hash__mix(1, context);
	const unsigned int shift = 64 - tally->bits;
	struct tally_slot *const slots = tally->slots;
	const struct sample local = *sample;

	for (u64 i = local.nr_entries; i--;) {
		struct brbe_entry entry = sample__entry(&local, i);
		u64 tag = base | (entry.flags & TALLY_KIND_MASK);
		u64 at = home(entry.from, entry.to, start, salt, shift);
		struct tally_slot *slot = &slots[at];

		/* The next sample is on its way while this one is counted. */
		__builtin_prefetch(local.entries + (local.nr_entries + i + 4) * BRANCH_ENTRY_SIZE);
		if (unlikely(!holds(slot, entry.from, entry.to, start, tag)))
			slot = probe(tally, at, entry.from, entry.to, start, tag);
		slot->count++;
		slot->weight += weights[i & index_mask];
		slot->cycles += branch_flags__cycles(entry.flags);
		slot->mispredicted += entry.flags & BRANCH_FLAG_MISPRED;
		if (ranges)
			start = likely(entry.to) ? entry.to :
						   start_after_half(entry.from, entry.flags);
	}
}

void tally__add(struct tally *tally, const struct sample *sample, u64 context, const u64 *weights,
		bool each, bool ranges, u64 start)
{
	if (ranges)
		add_entries(tally, sample, context, weights, -(u64)each, true, start);
	else
		add_entries(tally, sample, context, weights, -(u64)each, false, 0);
}

void tally__add_open(struct tally *tally, u64 ip, u64 start, u64 context)
{
	u64 at = home(ip, 0, start, hash__mix(1, context), 64 - tally->bits);

	probe(tally, at, ip, 0, start, context << TALLY_CONTEXT_SHIFT | TAG_USED | TALLY_OPEN)
		->count++;
}
