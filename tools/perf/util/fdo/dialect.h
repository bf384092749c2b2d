/* SPDX-License-Identifier: GPL-2.0 */
/* How each compiler names functions and lines when it reads a profile. */
#ifndef BRBE_FDO_DIALECT_H
#define BRBE_FDO_DIALECT_H

#include "util/base/strpool.h"

enum dialect {
	DIALECT_LLVM,
	DIALECT_LLVM_FS, /* flow-sensitive discriminators */
	DIALECT_LLVM_PROBES,
	DIALECT_GCC_12,
	DIALECT_GCC_13, /* to 15 */
	DIALECT_GCC_16,
};

struct discriminator {
	u32 base;   /* tells the blocks of one line apart */
	u32 factor; /* how many source iterations one run of the code stands for; at least 1 */
};

static inline bool dialect__is_gcc(enum dialect dialect)
{
	return dialect >= DIALECT_GCC_12;
}

/* Unpacks a discriminator from DWARF. */
struct discriminator dialect__discriminator(enum dialect dialect, u32 packed);
/* Without the suffixes that the compiler adds after it has read the profile. */
const char *dialect__name(enum dialect dialect, const char *raw, struct strpool *names);

#endif
