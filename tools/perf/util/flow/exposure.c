// SPDX-License-Identifier: GPL-2.0
#include "util/flow/exposure.h"

#define DEPTH_MIN 8
/* These two bear on the noise only. With haste, little is left for the last records. */
#define USUAL_BLOCK 8
#define HASTE 1.5f
#define SHORTEST_BLOCK 2
#define LONGEST_BLOCK 4096

#define LANES 4
typedef float lanes
	__attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef s32 lane_masks __attribute__((vector_size(LANES * sizeof(s32))));

static bool counts_instructions(const struct event *event)
{
	if (event->attr.type == PERF_TYPE_HARDWARE)
		return (u32)event->attr.config == PERF_COUNT_HW_INSTRUCTIONS;
	return event__is_named(event, "instructions") || event__is_named(event, "inst_retired");
}

bool exposure__init(struct exposure *exposure, const struct recording *rec,
		    const struct event *event)
{
	if (rec->arch != CPU_ARCH_ARM64 || rec->max_depth < DEPTH_MIN ||
	    rec->max_depth > EXPOSURE_DEPTH_MAX || !event__is_biased(event) ||
	    !counts_instructions(event) || !event__has_all_types(event))
		return false;
	*exposure = (struct exposure){ .depth = rec->max_depth };
	for (unsigned int later = 0; later < exposure->depth; later++)
		exposure->rates[later] = HASTE / (float)((exposure->depth - later) * USUAL_BLOCK);
	exposure->rates[exposure->depth - 1] = 1.0f / SHORTEST_BLOCK;
	return true;
}

/* In instructions, both ends included. */
static float block_length(u64 first, u64 last, float unknown)
{
	u64 nr = (last - first) / ARM64_INSN_SIZE;

	return first && nr < LONGEST_BLOCK ? (float)(s32)(nr + 1) : unknown;
}

static lanes not_negative(lanes values)
{
	return (lanes)((lane_masks)values & (values > 0));
}

void exposure__weigh(const struct exposure *exposure, const struct sample *sample, u64 one,
		     u64 *ret)
{
	const size_t nr = MIN(sample->nr_entries, exposure->depth);
	const float scale = (float)(one * exposure->depth);
	float padded[EXPOSURE_DEPTH_MAX + 2 * LANES] = {}, *blocks = padded + LANES, spent;

	/* blocks[i] follows entry i. The newest has run up to the sampled instruction only. */
	spent = block_length(sample__entry(sample, 0).to, sample->ip, 1) - 1;
	for (size_t i = 1; i < nr; i++)
		blocks[i] = block_length(sample__entry(sample, i).to,
					 sample__entry(sample, i - 1).from, USUAL_BLOCK);
	for (size_t i = 0; i < nr; i += LANES) {
		lanes left = { 1, 1, 1, 1 }, rate = *(const lanes *)&exposure->rates[i], now;

		/* Each lane goes from its own entry towards the newest, and then meets zeros. */
		for (size_t later = 0; later < i + LANES - 1; later++)
			left *= not_negative(1 - *(const lanes *)(blocks + i - later) *
							 exposure->rates[later]);
		now = not_negative(1 - spent * rate);
		now = left * (now - not_negative(now - rate)) * scale;
		for (size_t lane = 0; lane < LANES; lane++)
			ret[i + lane] = (s64)now[lane] + 1;
	}
}
