/* SPDX-License-Identifier: GPL-2.0 */
/* What kind of branch an instruction is. This works on any host. */
#ifndef BRBE_ARCH_INSN_H
#define BRBE_ARCH_INSN_H

#include "util/base/types.h"
#include "util/brbe-decoder/brbe-decoder.h"

#define ARM64_INSN_SIZE 4

enum cpu_arch {
	CPU_ARCH_UNKNOWN,
	CPU_ARCH_ARM64,
	CPU_ARCH_X86,
	CPU_ARCH_OTHER,
};

struct insn {
	enum branch_type type; /* BRANCH_UNKNOWN if it is no branch */
	bool direct;
	s64 distance; /* of a direct branch's target, from the instruction's own address */
};

struct insn arm64_insn__decode(u32 word);
/* A call, a condition, or a store off the stack: what a compiler cannot run on speculation. */
bool arm64_insn__stays_put(u32 word);
/* For 32-bit and 64-bit code. size is how many bytes may be read. */
struct insn x86_insn__decode(const u8 *code, size_t size);

/* The address of the GOT slot that the PLT entry at vaddr jumps through, or 0. */
u64 arm64_plt__slot(const u8 *code, size_t size, u64 vaddr, size_t *ret_len);
u64 x86_plt__slot(const u8 *code, size_t size, u64 vaddr, size_t *ret_len);

/* Whether the next instruction in memory can run next without a branch record. */
static inline bool insn__may_fall_through(const struct insn *insn)
{
	return insn->type == BRANCH_UNKNOWN || insn->type == BRANCH_COND ||
	       insn->type == BRANCH_SYSCALL;
}

#endif
