// SPDX-License-Identifier: GPL-2.0
#include "util/count/sample-weights.h"

#include "util/branch/edges.h"
#include "util/recording/spread-samples.h"

/* Costs are learned from so many records at most. */
#define LEARNED_ENTRIES BIT(20)

_Static_assert(INSN_WEIGHTS_DEPTH_MAX <= RANGE_COSTS_DEPTH_MAX, "of_entry holds either");

enum method {
	WEIGH_EXACT,  /* each record is one execution */
	WEIGH_EVENLY, /* each branch is taken to cost the same */
	WEIGH_BY_INSNS,
	WEIGH_BY_RANGE_COSTS,
};

struct weigher {
	enum method method;
	double per_period; /* a record's estimate for each unit of the period, if evenly */
	u64 usual_period;  /* for a sample without one */
	u64 fixed_period;  /* of every sample, whatever it says; or 0 */
	/* The event also counts at this level, but the buffer stands still there. */
	bool blind_in_kernel, blind_in_user;
	u64 emptied_depth; /* of a buffer that is emptied at each sample on cycles; or 0 */
	struct insn_weights *by_insns;
	struct range_costs *costs;
};

struct pmu_depth {
	const char *key;
	u64 depth;
};

static void choose_method(struct weigher *weigher, const struct machine *machine,
			  const struct event *event, u64 depth)
{
	enum event_unit unit = event->unit;
	bool by_length = unit == UNIT_INSTRUCTIONS && !event__has(event, TRAIT_FILTERED);
	bool by_cycles = unit == UNIT_CYCLES && !event__is_call_stack(event);
	struct insn_weights by_insns;

	weigher->per_period /= event_unit__usual_cost(unit) * (double)depth;
	if (by_length && machine->rec->arch == CPU_ARCH_ARM64 &&
	    insn_weights__init(&by_insns, depth)) {
		weigher->method = WEIGH_BY_INSNS;
		weigher->by_insns = memcpy(xmalloc(sizeof(by_insns)), &by_insns, sizeof(by_insns));
	} else if ((by_length || by_cycles) && depth <= RANGE_COSTS_DEPTH_MAX) {
		weigher->method = WEIGH_BY_RANGE_COSTS;
		weigher->costs = xmalloc(sizeof(*weigher->costs));
		range_costs__init(weigher->costs, machine, depth, by_length);
		if (by_cycles && machine->rec->arch == CPU_ARCH_ARM64)
			weigher->emptied_depth = depth;
	}
}

static void weigher__init(struct weigher *weigher, const struct machine *machine,
			  const struct event *event, u64 depth)
{
	u64 levels = event->branch_filter & SAMPLE_BRANCH_LEVELS;

	*weigher = (struct weigher){
		.method = event__has(event, TRAIT_EXACT) ? WEIGH_EXACT : WEIGH_EVENLY,
		.per_period = ESTIMATE_ONE,
		.usual_period = MAX(event->period_sum / MAX(event->nr_samples, 1), 1),
	};
	/* The emulator varies a fixed period by chance, which tells nothing of the code. */
	if (event__has(event, TRAIT_EMULATED) && !event->attr.freq)
		weigher->fixed_period = event->attr.sample_period;
	if (!event->nr_entries || event__has(event, TRAIT_SPE) || event__has(event, TRAIT_EXACT))
		return;
	weigher->blind_in_kernel = levels == PERF_SAMPLE_BRANCH_USER && !event->attr.exclude_kernel;
	weigher->blind_in_user = levels == PERF_SAMPLE_BRANCH_KERNEL && !event->attr.exclude_user;
	choose_method(weigher, machine, event, depth);
}

static const struct weigher *weigher_of(const struct weighers *weighers,
					const struct sample *sample)
{
	return &weighers->by_event[sample->event - weighers->rec->events.all.items];
}

static u64 period_of(const struct weigher *weigher, const struct sample *sample)
{
	u64 period = weigher->fixed_period ?: sample->period ?: weigher->usual_period;

	return MIN(period, PERIOD_MAX);
}

/* At a level that is not recorded, every sample repeats the last branches before it was entered. */
static bool is_stale(const struct weigher *weigher, const struct sample *sample)
{
	bool in_kernel = (s64)sample->ip < 0;

	return in_kernel ? weigher->blind_in_kernel : sample->ip && weigher->blind_in_user;
}

/*
 * After a late freeze, the newest records of every stack are those of the PMU's interrupt. They
 * come after the sampled point, and say nothing of it. Returns the sample without them.
 */
static struct sample before_interrupt(const struct weighers *weighers, const struct sample *sample)
{
	struct sample trimmed = *sample;

	if (weighers->rec->arch != CPU_ARCH_ARM64 || sample->nr_entries > RANGE_COSTS_DEPTH_MAX)
		return trimmed;
	for (size_t nr = 1; nr < sample->nr_entries && nr <= BRBE_LATE_FREEZE_MAX; nr++) {
		struct brbe_entry entry = sample__entry(sample, nr - 1);

		if (!brbe_addr__is_kernel(entry.to))
			break;
		if (entry.from == sample->ip &&
		    brbe_entry__to_info(&entry, &(struct brbe_kernel){}).type == BRBE_TYPE_IRQ) {
			trimmed.entries += nr * BRANCH_ENTRY_SIZE;
			trimmed.nr_entries -= nr;
			break;
		}
	}
	return trimmed;
}

static void learn_costs(struct weighers *weighers)
{
	struct spread_samples spread __cleanup(spread_samples__exit) =
		spread_samples__over(weighers->rec, LEARNED_ENTRIES);
	struct sample sample;

	while (spread_samples__next(&spread, &sample)) {
		const struct weigher *weigher = weigher_of(weighers, &sample);

		sample = before_interrupt(weighers, &sample);
		if (weigher->costs && !is_stale(weigher, &sample))
			range_costs__learn(weigher->costs, &sample, period_of(weigher, &sample));
	}
}

void weighers__init(struct weighers *weighers, const struct recording *rec,
		    const struct machine *machine)
{
	struct hash depths __cleanup(hash__exit) = HASH_OF(struct pmu_depth);
	const struct event *events = rec->events.all.items;
	bool has_costs = false;

	*weighers = (struct weighers){ rec, xcalloc(rec->events.all.nr, sizeof(struct weigher)),
				       rec->events.all.nr };
	/*
	 * An event's stacks may never fill the buffer, which is as deep for every event of a PMU.
	 */
	vec__for_each(event, &rec->events.all) {
		struct pmu_depth *pmu = hash__get(&depths, &event->pmu);

		pmu->depth = MAX(pmu->depth, event->max_depth);
	}
	for (size_t i = 0; i < rec->events.all.nr; i++) {
		const struct pmu_depth *pmu = hash__get(&depths, &events[i].pmu);

		weigher__init(&weighers->by_event[i], machine, &events[i], pmu->depth);
		has_costs |= weighers->by_event[i].method == WEIGH_BY_RANGE_COSTS;
	}
	if (has_costs)
		learn_costs(weighers);
	for (size_t i = 0; i < rec->events.all.nr; i++) {
		struct weigher *weigher = &weighers->by_event[i];

		if (weigher->costs && !range_costs__finish(weigher->costs))
			weigher->method = WEIGH_EVENLY;
	}
}

void weighers__exit(struct weighers *weighers)
{
	for (size_t i = 0; i < weighers->nr; i++) {
		struct weigher *weigher = &weighers->by_event[i];

		if (weigher->costs)
			range_costs__exit(weigher->costs);
		free(weigher->costs);
		free(weigher->by_insns);
	}
	free(weighers->by_event);
	*weighers = (struct weighers){};
}

/*
 * BRBE's driver empties the buffer at each sample. If that is why the stack is not full, it has
 * every branch of its period, and no other sample has them.
 */
static bool is_whole_period(const struct weigher *weigher, const struct sample *sample,
			    const struct sample_weights *weights)
{
	u64 cycles = 0;
	float branches = 0;

	if (sample->nr_entries >= weigher->emptied_depth ||
	    weights->period < weigher->emptied_depth)
		return false;
	for (size_t i = 0; i < sample->nr_entries; i++) {
		cycles += branch_flags__cycles(sample__entry(sample, i).flags);
		branches += weights->of_entry[i] / ESTIMATE_ONE;
	}
	return cycles <= weights->period && branches < (float)weigher->emptied_depth;
}

static void weigh(const struct weigher *weigher, const struct sample *sample,
		  struct sample_weights *ret)
{
	u64 period = period_of(weigher, sample);
	double each = (double)period * weigher->per_period;
	float scale = (float)(s64)(period * ESTIMATE_ONE);

	ret->period = period;
	ret->differ = false;
	ret->each = 0;
	if (weigher->method == WEIGH_EXACT) {
		ret->each = ESTIMATE_ONE;
	} else if (is_stale(weigher, sample)) {
		ret->each = 1;
	} else if (weigher->method == WEIGH_EVENLY || !sample->nr_entries) {
		ret->each = MAX((u64)each, 1);
	} else if (weigher->method == WEIGH_BY_INSNS) {
		ret->differ = true;
		insn_weights__weigh(weigher->by_insns, sample, scale, ret->of_entry);
	} else {
		range_costs__weigh(weigher->costs, sample, scale, ret->of_entry);
		ret->differ = !is_whole_period(weigher, sample, ret);
		ret->each = ESTIMATE_ONE;
	}
}

void weighers__weigh(const struct weighers *weighers, const struct sample *sample,
		     struct sample_weights *ret)
{
	const struct weigher *weigher = weigher_of(weighers, sample);
	struct sample trimmed;
	size_t late;

	if (!sample->nr_entries || !brbe_addr__is_kernel(sample__entry(sample, 0).to) ||
	    weigher->method == WEIGH_EXACT) {
		weigh(weigher, sample, ret);
		return;
	}
	trimmed = before_interrupt(weighers, sample);
	late = sample->nr_entries - trimmed.nr_entries;
	weigh(weigher, &trimmed, ret);
	if (!late)
		return;
	for (size_t i = sample->nr_entries; i--;)
		ret->of_entry[i] = i < late    ? 1 :
				   ret->differ ? ret->of_entry[i - late] :
						 (float)ret->each;
	ret->differ = true;
}
