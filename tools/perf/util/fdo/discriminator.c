// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/discriminator.h"

/* A number takes 1 bit if it is 0, 7 bits if it is below 32, and else 14. */
static u32 take_number(u32 *bits)
{
	u32 d = *bits;

	if (d & 1) {
		*bits = d >> 1;
		return 0;
	}
	if (!(d & 0x40)) {
		*bits = d >> 7;
		return d >> 1 & 31;
	}
	*bits = d >> 14;
	return (d >> 1 & 31) | (d >> 2 & 0xfe0);
}

struct discriminator discriminator__decode(u32 packed)
{
	struct discriminator d;

	d.base = take_number(&packed);
	d.factor = take_number(&packed) ?: 1;
	return d;
}
