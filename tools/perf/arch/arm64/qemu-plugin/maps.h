/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The mappings that the program has run code from. A zeroed list is empty.
 *
 * QEMU tells a plugin nothing of what it loads, so each is looked up when its code is first met.
 */
#ifndef BRBE_ARCH_ARM64_QEMU_PLUGIN_MAPS_H
#define BRBE_ARCH_ARM64_QEMU_PLUGIN_MAPS_H

#include "arch/arm64/emulate/emit.h"
#include "util/base/vec.h"

struct maps {
	VEC(struct code_mapping) all;
};

/* The mapping around the address if it is new, else NULL. Valid until the next change. */
const struct code_mapping *maps__discover(struct maps *maps, u64 vaddr);
/* Drops those that overlap the range. Returns whether there was one. */
bool maps__forget(struct maps *maps, u64 start, u64 len);

#endif
