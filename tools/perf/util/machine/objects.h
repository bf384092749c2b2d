/* SPDX-License-Identifier: GPL-2.0 */
/* The binaries and other things that recordings have mapped, each once. */
#ifndef BRBE_MACHINE_OBJECTS_H
#define BRBE_MACHINE_OBJECTS_H

#include "arch/insn.h"
#include "util/base/build-id.h"
#include "util/base/strpool.h"
#include "util/base/vec.h"
#include "util/brbe-decoder/brbe-decoder.h"

enum object_kind {
	OBJECT_FILE,   /* offsets are file offsets */
	OBJECT_KERNEL, /* offsets count from the symbol kernel_anchor, or from 0 */
	OBJECT_MODULE, /* offsets count from the module's start */
	OBJECT_MEMORY, /* no file: JIT code, the vDSO */
};

struct object {
	u32 id; /* from 1 */
	enum object_kind kind;
	enum cpu_arch arch; /* of the machine that had it mapped */
	const char *path;
	struct build_id build_id;
	const char *kernel_anchor; /* "_text" or "_stext" */
	const char *kernel_release;
	u64 module_start; /* at run time */
	u64 inode;	  /* 0, unless nothing else tells the files of one path apart */
};

/* Where an address lies. Without an object, the offset is the address. */
struct place {
	const struct object *object;
	u64 offset;
};

struct objects {
	VEC(struct object *) all;
	struct hash index;
	struct arena memory;
};

void objects__init(struct objects *objects);
void objects__exit(struct objects *objects);
/* The object that equals the pattern. Strings come from one pool, which outlives the objects. */
const struct object *objects__get(struct objects *objects, const struct object *pattern);

static inline const struct object *objects__by_id(const struct objects *objects, u32 id)
{
	return id ? objects->all.items[id - 1] : NULL;
}

static inline u32 object__id(const struct object *object)
{
	return object ? object->id : 0;
}

static inline bool object__in_kernel(const struct object *object)
{
	return object->kind == OBJECT_KERNEL || object->kind == OBJECT_MODULE;
}

static inline bool place__in_kernel(struct place place)
{
	return place.object ? object__in_kernel(place.object) : brbe_addr__is_kernel(place.offset);
}

#endif
