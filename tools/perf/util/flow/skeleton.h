/* SPDX-License-Identifier: GPL-2.0 */
/* A function's basic blocks, from its code and the jumps that were seen to enter them. */
#ifndef BRBE_FLOW_SKELETON_H
#define BRBE_FLOW_SKELETON_H

#include "util/flow/coverage.h"

struct bone {
	u64 start, end;
	u64 last; /* the address of ending */
	struct insn ending;
	u32 nr_insns;
	bool patched; /* the kernel switches ending between a jump and a NOP, so it is a condition
		       */
	bool by_syscall; /* so previous targets do not always show the way into it */
	bool padding;	 /* it aligns the next block, and nothing leads to it */
	bool led_to;	 /* by a direct jump, or from the block before */
	bool indirect;	 /* an indirect jump was seen to enter it */
};

struct skeleton {
	VEC(struct bone) all; /* by address */
};

void skeleton__init(struct skeleton *skeleton, const struct coverage *seen, u64 start, u64 end);
/* NULL unless a block starts there. */
struct bone *skeleton__at(const struct skeleton *skeleton, u64 vaddr);
/* The block that its direct jump leads to, or NULL. */
struct bone *skeleton__target(const struct skeleton *skeleton, const struct bone *bone);

static inline bool bone__goes_on(const struct bone *bone)
{
	return insn__may_fall_through(&bone->ending) || branch_type__is_call(bone->ending.type);
}

#endif
