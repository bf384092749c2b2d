// SPDX-License-Identifier: GPL-2.0
#include "util/machine/machine.h"

#include "util/base/parse.h"

#define KERNEL_NAME "[kernel.kallsyms]"

struct change {
	struct moment since;
	const void *value;
};

/* The values that one task's space or name has had, oldest first. */
struct history {
	u64 key;
	VEC(struct change) changes;
};

/* The files that were mapped under one path. */
struct path_files {
	const char *key;
	u32 inode; /* the first. overlayfs may add to the upper half */
	bool several;
};

static const void *value_at(const struct hash *histories, s32 id, struct moment when)
{
	const struct history *history = hash__find(histories, &(u64){ (u32)id });
	size_t low = 0, high = history ? history->changes.nr : 0;

	while (low < high) {
		size_t mid = (low + high) / 2;

		if (moment__compare(history->changes.items[mid].since, when) <= 0)
			low = mid + 1;
		else
			high = mid;
	}
	return low ? history->changes.items[low - 1].value : NULL;
}

static void set_value(struct hash *histories, s32 id, struct moment when, const void *value)
{
	struct history *history = hash__get(histories, &(u64){ (u32)id });

	vec__push(&history->changes, (struct change){ when, value });
}

static u64 end_of(const struct sideband *side)
{
	return side->map.start + MIN(side->map.len, U64_MAX - side->map.start);
}

static bool is_anonymous(const char *name)
{
	return str__starts_with(name, "//anon") || str__starts_with(name, "/anon_hugepage") ||
	       str__starts_with(name, "/dev/zero");
}

/* Where perf expects a JIT compiler's code. */
static bool is_jit(const struct sideband *side)
{
	const char *name = side->name;

	if ((side->misc & PERF_RECORD_MISC_MMAP_DATA) || side->pid <= 0)
		return false;
	return is_anonymous(name) || !strcmp(name, "[heap]") || str__starts_with(name, "[stack") ||
	       str__starts_with(name, "/SYSV");
}

/* bias is what an address in the mapping is above its offset in the object. */
static struct object_table table_of(const struct recorded_table *table, const struct sideband *side,
				    u64 bias)
{
	if (!table || table->run_time)
		return (struct object_table){ .table = table, .base = bias };
	return (struct object_table){ .table = table,
				      .base = table->vaddr - (table->offset == OFFSET_OF_MAPPING ?
								      side->map.start - bias :
								      table->offset) };
}

static struct object object_of(const struct machine *machine, const struct sideband *side,
			       const char *path, u64 bias)
{
	struct recorded_file file = features__find_file(&machine->rec->features, path);
	struct object object = { .arch = machine->rec->arch,
				 .path = path,
				 .build_id = side->map.build_id,
				 .recorded = table_of(file.table, side, bias) };

	if (!object.build_id.size)
		object.build_id = file.build_id;
	return object;
}

static void map_module(struct machine *machine, const struct sideband *side)
{
	u64 start = side->map.start;
	struct object object = object_of(machine, side, side->name, start);

	object.kind = OBJECT_MODULE;
	object.module_start = start;
	machine->kernel =
		space__map(machine->kernel, &machine->memory, start, end_of(side),
			   (struct mapping){ objects__get(machine->objects, &object), start });
}

static void map_kernel(struct machine *machine, const struct sideband *side)
{
	const struct recording *rec = machine->rec;
	const char *anchor = side->name + strlen(KERNEL_NAME);
	/* file_off is the anchor's address, unless kptr_restrict has zeroed all three. */
	u64 start = side->map.start, end = end_of(side), bias = *anchor ? side->map.file_off : 0;
	struct object object =
		object_of(machine, side, strpool__add(rec->events.names, KERNEL_NAME), bias);

	if (start == end)
		end = U64_MAX;
	/* Old perf starts the mapping at the per-CPU symbols, near 0. */
	if (brbe_addr__is_kernel(end) && !brbe_addr__is_kernel(start))
		start = MAX(bias, BIT(63));
	object.kind = OBJECT_KERNEL;
	object.kernel_anchor = bias ? strpool__add(rec->events.names, anchor) : NULL;
	object.kernel_release = rec->features.os_release;
	if (!object.build_id.size)
		object.build_id = rec->features.kernel_build_id;
	machine->kernel =
		space__map(machine->kernel, &machine->memory, start, end,
			   (struct mapping){ objects__get(machine->objects, &object), bias });
}

static void note_inode(struct machine *machine, const struct sideband *side)
{
	struct path_files *files;

	if (!sideband__is_map(side) || !side->map.inode)
		return;
	files = hash__get(&machine->paths, &side->name);
	files->inode = files->inode ?: (u32)side->map.inode;
	files->several |= files->inode != (u32)side->map.inode;
}

static void map_user(struct machine *machine, const struct sideband *side, struct moment when)
{
	const char *path = side->name;
	struct mapping mapping = { .bias = side->map.start - side->map.file_off };
	const struct path_files *files = hash__find(&machine->paths, &path);
	struct object object;

	if (is_jit(side)) {
		char *map __autofree = xasprintf(JIT_MAP_START "%d" JIT_MAP_END, side->pid);

		path = strpool__add(machine->rec->events.names, map);
		mapping.bias = 0;
	} else if (!strcmp(path, "[vdso]")) {
		/* Old kernels give its address for an offset. */
		mapping.bias = side->map.start;
	}
	object = object_of(machine, side, path, mapping.bias);
	object.seen[0] = (struct sighting){ side->pid, side->map.inode };
	if (path != side->name || !*path || *path == '[' || is_anonymous(path))
		object.kind = OBJECT_MEMORY;
	else if (!object.build_id.size && files && files->several)
		object.inode = (u32)side->map.inode;
	mapping.object = objects__get(machine->objects, &object);
	set_value(&machine->spaces, side->pid, when,
		  space__map(value_at(&machine->spaces, side->pid, when), &machine->memory,
			     side->map.start, end_of(side), mapping));
}

/* A fork also ends whatever task had the pid before. */
static void fork_task(struct machine *machine, const struct sideband *side, struct moment when)
{
	/* For a process that ran before the recording, perf lists all mappings itself. */
	bool listed = side->misc & PERF_RECORD_MISC_FORK_EXEC;

	set_value(&machine->comms, side->tid, when,
		  value_at(&machine->comms, side->parent.tid, when));
	if (side->pid == side->tid && side->pid != side->parent.pid)
		set_value(&machine->spaces, side->pid, when,
			  listed ? NULL : value_at(&machine->spaces, side->parent.pid, when));
}

static void apply(struct machine *machine, const struct sideband *side)
{
	struct moment when = recording__moment(machine->rec, side->time, side->offset);
	u16 mode = side->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	if (side->type == PERF_RECORD_FORK) {
		fork_task(machine, side, when);
	} else if (side->type == PERF_RECORD_COMM) {
		set_value(&machine->comms, side->tid, when, side->name);
		if (side->misc & PERF_RECORD_MISC_COMM_EXEC)
			set_value(&machine->spaces, side->pid, when, NULL);
	} else if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER) {
		/* A guest's addresses mean nothing in the host's spaces. */
	} else if (mode == PERF_RECORD_MISC_KERNEL || side->pid == -1) {
		(str__starts_with(side->name, KERNEL_NAME) ? map_kernel : map_module)(machine,
										      side);
	} else {
		map_user(machine, side, when);
	}
}

struct machine *machine__new(const struct recording *rec, struct objects *objects)
{
	struct machine *machine = xcalloc(1, sizeof(*machine));

	machine->rec = rec;
	machine->objects = objects;
	machine->spaces = machine->comms = HASH_OF(struct history);
	set_value(&machine->comms, 0, (struct moment){},
		  strpool__add(rec->events.names, "swapper"));
	machine->paths = HASH_OF(struct path_files);
	vec__for_each(side, &rec->sideband)
		note_inode(machine, side);
	vec__for_each(side, &rec->sideband)
		apply(machine, side);
	hash__exit(&machine->paths);
	return machine;
}

static void free_histories(struct hash *histories)
{
	hash__for_each(struct history, history, histories)
		vec__exit(&history->changes);
	hash__exit(histories);
}

void machine__free(struct machine *machine)
{
	if (!machine)
		return;
	free_histories(&machine->spaces);
	free_histories(&machine->comms);
	arena__exit(&machine->memory);
	free(machine);
}

static struct moment moment_of(const struct machine *machine, const struct sample *sample)
{
	return recording__moment(machine->rec, sample->time, sample->offset);
}

const struct space *machine__space(const struct machine *machine, const struct sample *sample)
{
	s32 pid = machine->rec->shared_space ? 0 : sample->pid;

	/* Without pids in the samples, a recording of one process is still unambiguous. */
	if (!sample__has(sample, PERF_SAMPLE_TID) && machine->spaces.nr == 1)
		pid = (s32)((const struct history *)hash__at(&machine->spaces, 0))->key;
	return value_at(&machine->spaces, pid, moment_of(machine, sample));
}

const char *machine__comm(const struct machine *machine, const struct sample *sample)
{
	struct moment when = moment_of(machine, sample);

	return value_at(&machine->comms, sample->tid, when) ?:
		       value_at(&machine->comms, sample->pid, when);
}

struct place machine__locate(const struct machine *machine, const struct space *space, u64 addr)
{
	struct mapping mapping = addr ? space__find(space, addr) : (struct mapping){};

	if (addr && !mapping.object)
		mapping = space__find(machine->kernel, addr);
	return (struct place){ mapping.object, addr - mapping.bias };
}
