/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The instructions that an arm64 kernel rewrites in itself or in a module: static keys and
 * alternatives. What the file has there need not be what ran.
 */
#ifndef BRBE_SYMBOLS_PATCHES_H
#define BRBE_SYMBOLS_PATCHES_H

#include "util/symbols/binary.h"

/* Adds their spans, and seals them. There are none outside the kernel. */
void binary__find_patches(struct binary *binary, struct spans *ret);

#endif
