/* SPDX-License-Identifier: GPL-2.0 */
/* What the unit tests share. */
#ifndef BRBE_TESTS_UNIT_UNIT_H
#define BRBE_TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "util/base/types.h"

#define TEST(name) static void name(void **state __maybe_unused)

/* Seeded, so that a failure comes back. */
static inline u64 random_below(u64 limit)
{
	static u64 seed = 0x2545f4914f6cdd1dULL;

	seed ^= seed << 13;
	seed ^= seed >> 7;
	seed ^= seed << 17;
	return seed % limit;
}

#endif
