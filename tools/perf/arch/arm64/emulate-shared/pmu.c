// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/emulate-shared/pmu.h"

#include "util/base/hash.h"

/* Every block has at least one instruction, so this budget cannot overfill the log. */
#define BUDGET_MAX (PMU_LOG_SIZE - 2)

/* Turns perf's branch filter into the values that a driver would write to BRBFCR and BRBCR. */
static void apply_filter(struct pmu *pmu, u64 filter)
{
	static const struct {
		u64 filter, brbfcr, brbcr;
	} controls[] = {
		{ PERF_SAMPLE_BRANCH_ANY, BRBFCR_ALL_TYPES, BRBCR_EXCEPTION | BRBCR_ERTN },
		{ PERF_SAMPLE_BRANCH_ANY_CALL, BRBFCR_DIRCALL | BRBFCR_INDCALL, BRBCR_EXCEPTION },
		{ PERF_SAMPLE_BRANCH_ANY_RETURN, BRBFCR_RTN, BRBCR_ERTN },
		{ PERF_SAMPLE_BRANCH_CALL, BRBFCR_DIRCALL, 0 },
		{ PERF_SAMPLE_BRANCH_IND_CALL, BRBFCR_INDCALL, 0 },
		{ PERF_SAMPLE_BRANCH_IND_JUMP, BRBFCR_INDIRECT, 0 },
		{ PERF_SAMPLE_BRANCH_COND, BRBFCR_CONDDIR, 0 },
	};
	u64 brbfcr = 0;

	for (size_t i = 0; i < ARRAY_SIZE(controls); i++) {
		if (!(filter & controls[i].filter))
			continue;
		brbfcr |= controls[i].brbfcr;
		pmu->brbcr |= filter & PERF_SAMPLE_BRANCH_KERNEL ? controls[i].brbcr : 0;
	}
	for (int type = 0; type < BRBE_TYPE_EXCEPTION; type++)
		pmu->recorded |= brbe_filter__takes(brbfcr, type) ? BIT(type + 1) : 0;
	pmu->brbcr |= filter & PERF_SAMPLE_BRANCH_NO_CYCLES ? 0 : BRBCR_CC;
	pmu->brbcr |= filter & PERF_SAMPLE_BRANCH_NO_FLAGS ? 0 : BRBCR_MPRED;
}

/* A period lies within a quarter of the mean, so that samples do not keep step with a loop. */
static s64 next_period(struct pmu *pmu)
{
	u64 mean = pmu->config.period, spread = mean / 4 ?: mean / 2;

	pmu->random = hash__mix(pmu->random, 0x5851f42d4c957f2dULL) + 1;
	pmu->period = mean - spread + (pmu->random >> 8) % (2 * spread + 1);
	return (s64)pmu->period;
}

void pmu__init(struct pmu *pmu, const struct pmu_config *config, struct task_id task, u64 seed)
{
	memset(pmu, 0, offsetof(struct pmu, log));
	pmu->task = task;
	pmu->config = *config;
	pmu->timed = pmu_config__is_timed(config);
	pmu->random = seed + (config->seed << 32);
	pmu->buffer.depth = config->depth;
	apply_filter(pmu, config->filter);
	pmu->until_sample = pmu->timed ? 0 : next_period(pmu);
	/* A thread begins with a return from the kernel, which this empty block stands for. */
	pmu->log[pmu->nr_logged++] = block__pack(0, 0, BRBE_TYPE_SVC);
}

/* regs are the registers at start, which is ip or an earlier instruction of its block. */
static void put_sample(struct pmu *pmu, struct ring *ring, u64 ip, u64 period,
		       const struct frame_regs *regs, u64 start)
{
	struct call_chain chain;

	if (pmu->config.call_chains)
		frame_regs__walk(regs, (struct guest_memory){ pmu->task.tid, pmu->guest_base },
				 start, ip, &chain);
	perf_records__put_sample(ring, pmu->task, ip, period,
				 pmu->config.call_chains ? &chain : NULL, &pmu->buffer,
				 pmu->config.filter);
}

/* ip is in the current block, which has yet to run. */
static void put_timely_sample(struct pmu *pmu, struct ring *ring, u64 ip, u64 period)
{
	put_sample(pmu, ring, ip, period, &pmu->regs, block__start(pmu__current_block(pmu)));
}

/* ip is the last instruction that ran. */
static void put_exact_sample(struct pmu *pmu, struct ring *ring, u64 ip)
{
	if (pmu->buffer.nr_valid || pmu->unsampled)
		put_sample(pmu, ring, ip, pmu->unsampled, &pmu->regs_at_branch, ip);
	pmu->buffer.nr_valid = 0;
	pmu->unsampled = 0;
}

static void record(struct pmu *pmu, struct ring *ring, u64 block, struct brbe_transfer transfer)
{
	struct brbe_buffer *buffer = &pmu->buffer;

	if (pmu->frozen)
		return;
	if (pmu->config.exact && buffer->nr_valid == buffer->depth)
		put_exact_sample(pmu, ring, block__last(block));
	transfer.cycle = pmu->cycle;
	brbe_buffer__record(buffer, &transfer, pmu->brbcr);
}

/* The kernel is not emulated, so it counts as a prohibited region and gives half records. */
static void take_exception(struct pmu *pmu, struct ring *ring, u64 block)
{
	if (block__start(block) && (pmu->brbcr & BRBCR_EXCEPTION))
		record(pmu, ring, block,
		       (struct brbe_transfer){ .type = block__ending(block),
					       .valid = BRBE_VALID_SOURCE,
					       .source = block__end(block) });
	pmu->buffer.counting = false;
	pmu->last_target = 0;
	pmu->spe_selected = false;
}

static void return_from_exception(struct pmu *pmu, struct ring *ring, u64 block, u64 target)
{
	if (pmu->brbcr & BRBCR_ERTN)
		record(pmu, ring, block,
		       (struct brbe_transfer){ .type = BRBE_TYPE_ERET,
					       .valid = BRBE_VALID_TARGET,
					       .target = target });
	else if (pmu->config.exact && target != block__end(block))
		/* No record shows this jump, so the records around it must not look like a run. */
		put_exact_sample(pmu, ring, block__last(block));
}

static bool is_taken(u64 block, u64 next)
{
	return (int)(block__ending(block) != BRBE_TYPE_COND) |
	       (block__start(next) != block__end(block));
}

static void put_spe_branch(struct pmu *pmu, struct ring *ring, const struct brbe_transfer *transfer,
			   bool taken)
{
	perf_records__put_spe_branch(
		ring, (struct sampled_branch){ .task = pmu->task,
					       .pc = transfer->source,
					       .target = transfer->target,
					       .previous_target = pmu->last_target,
					       .type = transfer->type,
					       .taken = taken,
					       .mispredicted = transfer->mispredicted });
	pmu->spe_selected = false;
}

static void take_branch(struct pmu *pmu, struct ring *ring, u64 block, u64 next)
{
	struct brbe_transfer transfer = { .type = block__ending(block),
					  .valid = BRBE_VALID_BOTH,
					  .source = block__last(block),
					  .target = block__start(next) };
	bool taken = is_taken(block, next);

	transfer.mispredicted = brbe_predictor__misses(&pmu->predictor, transfer.type,
						       transfer.source, transfer.target, taken);
	if (unlikely(pmu->spe_selected))
		put_spe_branch(pmu, ring, &transfer, taken);
	pmu->last_target = taken ? transfer.target : pmu->last_target;
	if (taken && (pmu->recorded & BIT(transfer.type + 1)))
		record(pmu, ring, block, transfer);
	pmu->taken = taken;
	pmu->mispredicted = transfer.mispredicted;
	pmu->cycle += transfer.mispredicted && !pmu->timed ? BRBE_MISS_CYCLES : 0;
}

void pmu__advance(struct pmu *pmu, u64 cycle)
{
	pmu->unsampled += cycle - pmu->cycle;
	pmu->cycle = cycle;
}

void pmu__take_sample(struct pmu *pmu, struct ring *ring, u64 ip, u64 period)
{
	put_timely_sample(pmu, ring, ip, period);
	brbe_buffer__invalidate(&pmu->buffer);
	pmu->frozen = false;
}

static void run_block(struct pmu *pmu, u64 block)
{
	pmu->taken = pmu->mispredicted = false;
	if (!pmu->timed)
		pmu__advance(pmu, pmu->cycle + block__nr_insns(block));
}

/* Finds where to replay from to fill the buffer. One more record gives the oldest its cycles. */
static u32 first_needed(const struct pmu *pmu, u32 last)
{
	u32 wanted = pmu->config.depth + 1, at = last;

	while (at && wanted) {
		u64 block = pmu->log[--at];

		/* This is branch-free, because the host would mispredict as the program does. */
		wanted -= (pmu->recorded >> (block__ending(block) + 1)) &
			  is_taken(block, pmu->log[at + 1]);
	}
	return at;
}

/*
 * A predictor that saw only the sampled branches would miss far more often than the program does.
 * This leaves it as brbe_predictor__misses() would. It is branch-free, which makes it nearly
 * twice as fast, because the host would mispredict as the program does.
 */
static void train_predictor(struct pmu *pmu, u32 nr_blocks)
{
	/* A counter's next value, after another ending, a branch not taken, and one taken. */
	static const u8 next_count[2][2][4] = { { { 0, 1, 2, 3 }, { 0, 1, 2, 3 } },
						{ { 0, 0, 1, 2 }, { 1, 2, 3, 3 } } };
	struct brbe_predictor *predictor = &pmu->predictor;

	for (const u64 *at = pmu->log; at < pmu->log + nr_blocks; at++) {
		const u64 block = *at, target = block__start(at[1]);
		const u64 slot = block__last(block) >> 2 ^ block__last(block) >> 14;
		const enum brbe_type ending = block__ending(block);
		u8 *count = &predictor->conditions[slot % ARRAY_SIZE(predictor->conditions)];
		u32 *last = &predictor->targets[slot % ARRAY_SIZE(predictor->targets)];
		const u32 if_indirect =
			-(u32)((ending == BRBE_TYPE_BR) | (ending == BRBE_TYPE_BLR));

		*count = next_count[ending == BRBE_TYPE_COND][target != block__end(block)][*count];
		*last ^= (*last ^ target) & if_indirect;
	}
}

/* Runs the logged blocks through the model, and leaves only the current one in the log. */
static void replay(struct pmu *pmu, struct ring *ring)
{
	const u32 last = (pmu->nr_logged - 1) % PMU_LOG_SIZE;
	const u32 first = pmu->config.exact ? 0 : first_needed(pmu, last);

	train_predictor(pmu, first);
	for (u32 at = first; at < last; at++) {
		u64 block = pmu->log[at], next = pmu->log[at + 1];

		run_block(pmu, block);
		if (block__ends_in_exception(block)) {
			take_exception(pmu, ring, block);
			return_from_exception(pmu, ring, block, block__start(next));
		} else if (block__ending(block) != BRBE_TYPE_UNKNOWN) {
			take_branch(pmu, ring, block, next);
		}
	}
	pmu->log[0] = pmu->log[last];
	pmu->nr_logged = 1;
}

void pmu__expire_budget(struct pmu *pmu)
{
	s64 spent = pmu->granted - pmu->budget;

	pmu->nr_insns += spent;
	pmu->until_sample -= spent;
	pmu->granted = pmu->budget = 0;
}

/* A period has ended in the block, -until_sample instructions before its last one. */
static void end_period(struct pmu *pmu, struct ring *ring, u64 block)
{
	if (!pmu->config.spe)
		put_timely_sample(pmu, ring,
				  block__last(block) + ARM64_INSN_SIZE * pmu->until_sample,
				  pmu->period);
	else if (!pmu->until_sample)
		/* SPE's branch filter drops a selected instruction that is not a branch. */
		pmu->spe_selected = block__ending(block) != BRBE_TYPE_UNKNOWN &&
				    !block__ends_in_exception(block);
}

void pmu__enter(struct pmu *pmu, struct ring *ring, u64 block)
{
	pmu__expire_budget(pmu);
	pmu->log[pmu->nr_logged++] = block;
	replay(pmu, ring);
	pmu->nr_insns += block__nr_insns(block);
	if (pmu->timed)
		return;
	pmu->until_sample -= block__nr_insns(block);
	if (pmu->config.exact)
		pmu->until_sample = BUDGET_MAX;
	while (pmu->until_sample <= 0) {
		end_period(pmu, ring, block);
		pmu->until_sample += next_period(pmu);
	}
	/* An exact sample can fall at any branch, and its call chain must be read there and then.
	 */
	if (!pmu->spe_selected && !(pmu->config.exact && pmu->config.call_chains))
		pmu->granted = pmu->budget = MIN(pmu->until_sample, BUDGET_MAX);
}

void pmu__interrupt(struct pmu *pmu, u32 nr_insns, enum brbe_type type)
{
	u64 block = pmu__current_block(pmu);

	pmu->nr_insns -= block__nr_insns(block) - nr_insns;
	pmu->log[pmu->nr_logged - 1] = block__pack(block__start(block), nr_insns, type);
}

void pmu__flush(struct pmu *pmu, struct ring *ring)
{
	if (!pmu->config.exact)
		return;
	replay(pmu, ring);
	pmu->regs_at_branch = pmu->regs;
	/* The block stays in the log until its ending is known, and its instructions count then. */
	put_exact_sample(pmu, ring, block__last(pmu__current_block(pmu)));
}

void pmu__finish(struct pmu *pmu, struct ring *ring)
{
	u64 block;

	pmu__expire_budget(pmu);
	if (!pmu->config.exact)
		return;
	replay(pmu, ring);
	pmu->regs_at_branch = pmu->regs;
	block = pmu__current_block(pmu);
	run_block(pmu, block);
	if (block__ends_in_exception(block))
		take_exception(pmu, ring, block);
	put_exact_sample(pmu, ring, block__last(block));
}
