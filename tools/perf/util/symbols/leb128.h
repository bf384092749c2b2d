/* SPDX-License-Identifier: GPL-2.0 */
/* Reads numbers of variable length through a cursor. */
#ifndef BRBE_SYMBOLS_LEB128_H
#define BRBE_SYMBOLS_LEB128_H

#include "util/base/cursor.h"

/* Bits beyond the 64th are dropped. */
static inline u64 cursor__leb(struct cursor *cur, bool is_signed)
{
	u64 value = 0, shift = 0;
	u8 byte;

	do {
		byte = cursor__byte(cur);
		value |= shift < 64 ? (u64)(byte & 0x7f) << shift : 0;
		shift += 7;
	} while (byte & 0x80);
	return is_signed && shift < 64 && (byte & 0x40) ? value | U64_MAX << shift : value;
}

static inline u64 cursor__uleb(struct cursor *cur)
{
	return cursor__leb(cur, false);
}

#endif
