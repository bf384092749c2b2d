/* SPDX-License-Identifier: GPL-2.0 */
/* The three numbers that LLVM packs into a DWARF discriminator. */
#ifndef BRBE_FDO_DISCRIMINATOR_H
#define BRBE_FDO_DISCRIMINATOR_H

#include "util/base/types.h"

struct discriminator {
	u32 base;   /* tells the blocks of one line apart */
	u32 factor; /* how many source iterations one run of the code stands for; at least 1 */
};

struct discriminator discriminator__decode(u32 packed);

#endif
