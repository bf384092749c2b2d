/* SPDX-License-Identifier: GPL-2.0 */
/* The binaries and other things that recordings have mapped, each once. */
#ifndef BRBE_MACHINE_OBJECTS_H
#define BRBE_MACHINE_OBJECTS_H

#include "arch/insn.h"
#include "util/base/build-id.h"
#include "util/base/parse.h"
#include "util/base/strpool.h"
#include "util/base/vec.h"
#include "util/brbe-decoder/brbe-decoder.h"

enum object_kind {
	OBJECT_FILE,   /* offsets are file offsets */
	OBJECT_KERNEL, /* offsets count from the symbol kernel_anchor, or from 0 */
	OBJECT_MODULE, /* offsets count from the module's start */
	OBJECT_MEMORY, /* no file: the vDSO, and JIT code, whose offsets are its addresses */
};

/* As in perf, JIT code has the path of the file that names it: these, with the pid between. */
#define JIT_MAP_START "/tmp/perf-"
#define JIT_MAP_END ".map"

/* A process that had an object mapped, and may still be running. */
struct sighting {
	s32 pid;
	u64 inode; /* 0 if unknown */
};

/* The symbols that one recording has brought for an object. */
struct object_table {
	const struct recorded_table *table; /* or NULL */
	u64 base;			    /* the address in it of the object's offset 0 */
	const struct object_table *older;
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

	/* These help to find names, and are no part of what the object is. */
	struct sighting seen[2]; /* the first and the last */
	struct object_table recorded;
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

static inline bool object__is_jit(const struct object *object)
{
	return object->kind == OBJECT_MEMORY && str__starts_with(object->path, JIT_MAP_START);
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
