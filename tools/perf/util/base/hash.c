// SPDX-License-Identifier: GPL-2.0
#include "util/base/hash.h"

#include "util/base/alloc.h"

static bool same_key(const char *a, const char *b, size_t size)
{
	for (size_t i = 0; i < size; i += 8)
		if (load_u64(a + i) != load_u64(b + i))
			return false;
	return true;
}

/* The slot that holds the key, or the free one where it belongs. */
static u32 *probe(const struct hash *hash, const char *key)
{
	u64 at = 1;

	for (size_t i = 0; i < hash->key_size; i += 8)
		at = hash__mix(at, load_u64(key + i));
	for (at = hash__mix(at, 0);; at++) {
		u32 *slot = &hash->slots[at & (hash->nr_slots - 1)];

		if (!*slot || same_key(hash__at(hash, *slot - 1), key, hash->key_size))
			return slot;
	}
}

static void reindex(struct hash *hash)
{
	free(hash->slots);
	hash->slots = xcalloc(hash->nr_slots, sizeof(*hash->slots));
	for (size_t i = 0; i < hash->nr; i++)
		*probe(hash, hash__at(hash, i)) = i + 1;
}

void *hash__find(const struct hash *hash, const void *key)
{
	u32 slot = hash->nr ? *probe(hash, key) : 0;

	return slot ? hash__at(hash, slot - 1) : NULL;
}

void *hash__get(struct hash *hash, const void *key)
{
	u32 *slot;

	if (hash->nr == hash->nr_slots / 2) {
		hash->nr_slots = MAX(2 * hash->nr_slots, 16);
		hash->entries = xreallocarray(hash->entries, hash->nr_slots / 2, hash->entry_size);
		reindex(hash);
	}
	slot = probe(hash, key);
	if (!*slot) {
		void *entry = hash__at(hash, hash->nr);

		memset(entry, 0, hash->entry_size);
		memcpy(entry, key, hash->key_size);
		*slot = ++hash->nr;
	}
	return hash__at(hash, *slot - 1);
}

void hash__sort(struct hash *hash, int (*compare)(const void *, const void *, void *), void *arg)
{
	if (hash->nr < 2)
		return;
	qsort_r(hash->entries, hash->nr, hash->entry_size, compare, arg);
	reindex(hash);
}

void hash__exit(struct hash *hash)
{
	free(hash->entries);
	free(hash->slots);
	*hash = (struct hash){ .key_size = hash->key_size, .entry_size = hash->entry_size };
}
