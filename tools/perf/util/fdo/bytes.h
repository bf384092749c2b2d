/* SPDX-License-Identifier: GPL-2.0 */
/* A binary file or a part of one, built in memory. A zeroed buffer is empty. */
#ifndef BRBE_FDO_BYTES_H
#define BRBE_FDO_BYTES_H

#include "util/base/vec.h"

struct bytes {
	VEC(u8) all;
};

static inline void bytes__add(struct bytes *bytes, const void *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		vec__push(&bytes->all, ((const u8 *)data)[i]);
}

static inline void bytes__u32(struct bytes *bytes, u32 value)
{
	bytes__add(bytes, &value, sizeof(value));
}

static inline void bytes__u64(struct bytes *bytes, u64 value)
{
	bytes__add(bytes, &value, sizeof(value));
}

static inline void bytes__uleb(struct bytes *bytes, u64 value)
{
	for (; value > 0x7f; value >>= 7)
		vec__push(&bytes->all, (u8)value | 0x80);
	vec__push(&bytes->all, value);
}

#endif
