// SPDX-License-Identifier: GPL-2.0
#include "util/base/build-id.h"

#include <elf.h>
#include <stdio.h>

#include "util/base/cursor.h"

struct build_id build_id__from(const void *bytes, size_t size)
{
	static const struct build_id none;
	struct build_id id = { .size = MIN(size, BUILD_ID_MAX) };

	memcpy(id.bytes, bytes, id.size);
	return build_id__equal(&id, &none) ? none : id;
}

struct build_id build_id__from_padded(const void *bytes)
{
	size_t size = BUILD_ID_MAX;

	while (size && !load_u32((const u8 *)bytes + size - 4))
		size -= 4;
	return build_id__from(bytes, size);
}

struct build_id build_id__from_notes(const void *notes, size_t size)
{
	struct cursor cur = cursor__over(notes, size);

	for (;;) {
		u64 name_size = cursor__u32(&cur), desc_size = cursor__u32(&cur);
		u32 type = cursor__u32(&cur);
		const u8 *name = cursor__take(&cur, ALIGN_UP(name_size, 4));
		const u8 *desc = cursor__take(&cur, desc_size);

		if (!name || !desc)
			return (struct build_id){};
		if (type == NT_GNU_BUILD_ID && name_size == 4 && !memcmp(name, "GNU", 4))
			return build_id__from(desc, desc_size);
		cursor__take(&cur, -desc_size & 3);
	}
}

struct build_id_text build_id__text(const struct build_id *id)
{
	struct build_id_text text = {};

	for (size_t i = 0; i < id->size; i++)
		snprintf(text.hex + 2 * i, 3, "%02x", id->bytes[i]);
	return text;
}
