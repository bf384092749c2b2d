// SPDX-License-Identifier: GPL-2.0
#include "util/machine/objects.h"

struct object_entry {
	struct {
		const char *path, *kernel_anchor;
		u64 module_start, inode;
		u8 build_id[BUILD_ID_MAX];
		u32 kind;
	} key;
	struct object *object;
};

void objects__init(struct objects *objects)
{
	*objects = (struct objects){ .index = HASH_OF(struct object_entry) };
}

void objects__exit(struct objects *objects)
{
	vec__exit(&objects->all);
	hash__exit(&objects->index);
	arena__exit(&objects->memory);
}

const struct object *objects__get(struct objects *objects, const struct object *pattern)
{
	struct object_entry wanted = { .key = { .path = pattern->path,
						.kernel_anchor = pattern->kernel_anchor,
						.module_start = pattern->module_start,
						.inode = pattern->inode,
						.kind = pattern->kind } };
	struct object_entry *entry;

	memcpy(wanted.key.build_id, pattern->build_id.bytes, BUILD_ID_MAX);
	entry = hash__get(&objects->index, &wanted.key);
	if (!entry->object) {
		entry->object = arena__new(&objects->memory, struct object);
		*entry->object = *pattern;
		vec__push(&objects->all, entry->object);
		entry->object->id = objects->all.nr;
	}
	return entry->object;
}
