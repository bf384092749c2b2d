// SPDX-License-Identifier: GPL-2.0
/* Only the branches of x86: a record's source is known to be the start of an instruction. */
#include "arch/insn.h"

#include "util/base/cursor.h"

#define INSN_MAX 15
#define ENDBR64 0xfa1e0ff3
#define PLT_ENTRY_SIZE 16

static u8 next_byte(struct cursor *cur)
{
	const u8 *p = cursor__take(cur, 1);

	return p ? *p : 0;
}

static bool is_prefix(u8 byte)
{
	static const u8 legacy[] = { 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3 };

	return (byte & 0xf0) == 0x40 || memchr(legacy, byte, sizeof(legacy));
}

static struct insn relative(enum branch_type type, struct cursor *cur, const u8 *start, bool wide)
{
	s64 distance = wide ? (s32)cursor__u32(cur) : (s8)next_byte(cur);

	return cur->overrun ? (struct insn){} :
			      (struct insn){ type, true, distance + (cur->pos - start) };
}

static struct insn after_escape(struct cursor *cur, const u8 *start)
{
	u8 op = next_byte(cur);

	if ((op & 0xf0) == 0x80)
		return relative(BRANCH_COND, cur, start, true);
	if (op == 0x05 || op == 0x34)
		return (struct insn){ .type = BRANCH_SYSCALL };
	return (struct insn){ .type = op == 0x07 || op == 0x35 ? BRANCH_SYSRET : BRANCH_UNKNOWN };
}

struct insn x86_insn__decode(const u8 *code, size_t size)
{
	/* Opcode 0xff, by the reg field of the ModRM byte. */
	static const enum branch_type group5[8] = {
		[2] = BRANCH_IND_CALL, [3] = BRANCH_IND_CALL, [4] = BRANCH_IND, [5] = BRANCH_IND
	};
	struct cursor cur = cursor__over(code, MIN(size, INSN_MAX));
	u8 op;

	do
		op = next_byte(&cur);
	while (is_prefix(op));

	switch (op) {
	case 0x0f:
		return after_escape(&cur, code);
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		return relative(BRANCH_COND, &cur, code, false);
	case 0xe8:
		return relative(BRANCH_CALL, &cur, code, true);
	case 0xe9:
	case 0xeb:
		return relative(BRANCH_UNCOND, &cur, code, op == 0xe9);
	case 0xc2:
	case 0xc3:
	case 0xca:
	case 0xcb:
		return (struct insn){ .type = BRANCH_RET };
	case 0xcf:
		return (struct insn){ .type = BRANCH_ERET };
	case 0xff:
		return (struct insn){ .type = group5[next_byte(&cur) >> 3 & 7] };
	default:
		return (struct insn){};
	}
}

/* [endbr64]; [bnd] jmp *SLOT(%rip) */
u64 x86_plt__slot(const u8 *code, size_t size, u64 vaddr, size_t *ret_len)
{
	size_t at = size >= 4 && load_u32(code) == ENDBR64 ? 4 : 0;

	if (at < size && code[at] == 0xf2)
		at++;
	if (vaddr % 8 || size < at + 6 || load_u16(code + at) != 0x25ff)
		return 0;
	/* Entries of .plt.got end in a two-byte nop. */
	*ret_len = !at && size >= 8 && load_u16(code + 6) == 0x9066 ? 8 : MIN(size, PLT_ENTRY_SIZE);
	return vaddr + at + 6 + (s32)load_u32(code + at + 2);
}
