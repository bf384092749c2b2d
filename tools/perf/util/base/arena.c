// SPDX-License-Identifier: GPL-2.0
#include "util/base/arena.h"

#include "util/base/alloc.h"

#define BLOCK_SIZE (32UL << 10)

struct arena_block {
	struct arena_block *older;
	char data[];
};

void *arena__alloc(struct arena *arena, size_t size)
{
	void *p;

	size = ALIGN_UP(MAX(size, 1), 8);
	if (size > arena->left) {
		size_t room = MAX(size, BLOCK_SIZE);
		struct arena_block *block = xcalloc(1, sizeof(*block) + room);

		block->older = arena->blocks;
		*arena = (struct arena){ .blocks = block, .next = block->data, .left = room };
	}
	p = arena->next;
	arena->next += size;
	arena->left -= size;
	return p;
}

char *arena__strndup(struct arena *arena, const char *s, size_t len)
{
	return memcpy(arena__alloc(arena, len + 1), s, len);
}

void arena__exit(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->older;
		free(block);
	}
	*arena = (struct arena){};
}
