// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/approaches.h"

#define REACH (16ULL * ARM64_INSN_SIZE)

/* An unconditional jump is no part of a line's work, whatever line it has. */
static bool add_if_known(struct approaches *approaches, const struct coverage *coverage, u64 vaddr,
			 u64 weight)
{
	struct approach approach = { .vaddr = vaddr, .weight = weight };

	if (binary__insn(coverage->binary, vaddr).type == BRANCH_UNCOND)
		approach.vaddr -= ARM64_INSN_SIZE;
	if (!debuginfo__line(coverage->binary->info, approach.vaddr, &approach.line) ||
	    !approach.line.line)
		return false;
	vec__push(&approaches->all, approach);
	return true;
}

void approaches__find(struct approaches *approaches, const struct coverage *coverage,
		      const struct function *function, u64 vaddr)
{
	u64 first = vaddr;

	for (; vaddr - first < REACH; first -= ARM64_INSN_SIZE) {
		u64 before = first - ARM64_INSN_SIZE, weight = coverage__fall(coverage, before);

		if (!weight || add_if_known(approaches, coverage, before, weight))
			break;
	}
	for (size_t i = 0; i < function->nr_ranges; i++)
		coverage__for_each_jump(jump, coverage, function->ranges[i].start,
					function->ranges[i].end) if (jump->to >= first &&
								     jump->to <= vaddr &&
								     (jump->type == BRANCH_COND ||
								      jump->type == BRANCH_UNCOND))
			add_if_known(approaches, coverage, jump->from, jump->weight);
}
