// SPDX-License-Identifier: GPL-2.0
#include "util/flow/skeleton.h"

/* A module's jump to another object has no distance in the file. */
static bool is_direct_jump(const struct insn *insn)
{
	return insn->direct && insn->distance && !branch_type__is_call(insn->type);
}

/* A flag for each byte of the function. The caller frees them. */
static bool *find_targets(const struct coverage *seen, u64 start, u64 end)
{
	bool *targets = xcalloc(end - start + 1, sizeof(*targets));

	for (struct code code = code__over(seen->binary->code, start, end); code__next(&code);) {
		u64 offset = code.vaddr + code.insn.distance - start;

		if (is_direct_jump(&code.insn) && offset < end - start)
			targets[offset] = true;
	}
	for (size_t i = coverage__first_arrival(seen, start);
	     i < seen->arrivals.nr && seen->arrivals.items[i].to < end; i++)
		targets[seen->arrivals.items[i].to - start] = true;
	return targets;
}

/* A NOP in the file shows its target only by being taken. */
static bool read_patch(const struct coverage *seen, const struct code *code, struct insn *ret)
{
	const struct jump *jump;

	if (code->machine != EM_AARCH64 || !spans__find(&seen->patches, code->vaddr))
		return false;
	jump = coverage__jump_from(seen, code->vaddr, code->end);
	if (ret->type == BRANCH_UNKNOWN && jump && jump->to && !branch_type__is_call(jump->type))
		ret->distance = (s64)(jump->to - code->vaddr);
	else if (ret->type != BRANCH_UNCOND)
		return false;
	ret->type = BRANCH_COND;
	ret->direct = true;
	return true;
}

static void cut_blocks(struct skeleton *skeleton, const struct coverage *seen, u64 start, u64 end)
{
	bool *targets __autofree = find_targets(seen, start, end);

	for (struct code code = code__over(seen->binary->code, start, end); code__next(&code);) {
		struct bone *bone = skeleton->all.nr ? vec__last(&skeleton->all) : NULL;
		bool target = targets[code.vaddr - start];
		bool padding = bone && !target && (bone->padding || !bone__goes_on(bone)) &&
			       code__traits(&code).pads;

		if (!bone || target || bone->ending.type != BRANCH_UNKNOWN ||
		    padding != bone->padding) {
			bool led_to = !bone || (bone__goes_on(bone) && !bone->padding);

			vec__push(&skeleton->all, (struct bone){ .start = code.vaddr,
								 .padding = padding,
								 .led_to = led_to });
			bone = vec__last(&skeleton->all);
		}
		bone->end = code.end;
		bone->last = code.vaddr;
		bone->ending = code.insn;
		bone->patched = read_patch(seen, &code, &bone->ending);
		bone->nr_insns++;
	}
}

/*
 * After a system call there is no previous target until a branch is taken. That hides the way into
 * the blocks that it falls through to, and into those between it and the branch before.
 */
static void mark_syscalls(struct skeleton *skeleton)
{
	struct bone *bones = skeleton->all.items;

	for (size_t i = 0; i < skeleton->all.nr; i++)
		bones[i].by_syscall = bones[i].ending.type == BRANCH_SYSCALL ||
				      (i && bones[i - 1].by_syscall &&
				       insn__may_fall_through(&bones[i - 1].ending));
	for (size_t i = skeleton->all.nr; i-- > 1;)
		if (bones[i].by_syscall && bones[i - 1].ending.type == BRANCH_UNKNOWN)
			bones[i - 1].by_syscall = true;
}

void skeleton__init(struct skeleton *skeleton, const struct coverage *seen, u64 start, u64 end)
{
	size_t size = 0;

	*skeleton = (struct skeleton){};
	elf_file__code(seen->binary->code, start, &size);
	end = start + MIN(size, end - start);
	cut_blocks(skeleton, seen, start, end);
	mark_syscalls(skeleton);
	vec__for_each(bone, &skeleton->all) {
		struct bone *target = skeleton__target(skeleton, bone);

		if (target)
			target->led_to = true;
	}
	coverage__for_each_jump(jump, seen, start, end) {
		struct bone *target =
			jump->type == BRANCH_IND ? skeleton__at(skeleton, jump->to) : NULL;

		if (target)
			target->indirect = true;
	}
}

struct bone *skeleton__at(const struct skeleton *skeleton, u64 vaddr)
{
	size_t nr = vec__count_upto(&skeleton->all, start, vaddr);

	return nr && skeleton->all.items[nr - 1].start == vaddr ? &skeleton->all.items[nr - 1] :
								  NULL;
}

struct bone *skeleton__target(const struct skeleton *skeleton, const struct bone *bone)
{
	return is_direct_jump(&bone->ending) ?
		       skeleton__at(skeleton, bone->last + bone->ending.distance) :
		       NULL;
}
