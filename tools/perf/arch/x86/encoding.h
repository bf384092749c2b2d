/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Takes an x86 instruction apart, as far as its length needs.
 *
 * One wrong length puts all later instructions out of step. So this goes by the layout of the
 * opcode maps and not by a list of instructions, of which capstone's lacks many that compilers
 * emit.
 */
#ifndef BRBE_ARCH_X86_ENCODING_H
#define BRBE_ARCH_X86_ENCODING_H

#include "util/base/types.h"

enum x86_map {
	X86_MAP_PLAIN,
	X86_MAP_0F,
	X86_MAP_0F38,
	X86_MAP_0F3A,
	X86_MAP_APX,
};

struct x86_encoding {
	u8 size;
	u8 map; /* enum x86_map, or a later one */
	u8 opcode;
	u8 reg;		/* that field of ModRM */
	bool vector;	/* has a VEX, EVEX or XOP prefix */
	bool in_memory; /* ModRM names an address */
	bool on_stack;	/* and its base is the stack pointer */
	s32 immediate;	/* if it has 1, 2 or 4 bytes */
};

/* size is how many bytes may be read. False if the instruction does not end within them. */
bool x86_encoding__read(const u8 *code, size_t size, bool long_mode, struct x86_encoding *ret);

#endif
