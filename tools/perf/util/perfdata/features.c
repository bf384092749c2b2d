// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/features.h"

#include <stdio.h>

#include "util/base/parse.h"

#define COMMAND_MAX 4096
#define PMUS_MAX 4096

struct path_id {
	const char *key;
	struct build_id id;
};

void features__init(struct features *features)
{
	*features = (struct features){ .build_ids = HASH_OF(struct path_id) };
}

void features__exit(struct features *features)
{
	hash__exit(&features->build_ids);
	free(features->tracing);
}

static const char *read_string(struct cursor *cur, struct strpool *pool)
{
	u32 size = cursor__u32(cur);
	const char *text = (const char *)cursor__take(cur, size);

	return text && size && *text ? strpool__addn(pool, text, size) : NULL;
}

static const char *read_command(struct cursor *cur, struct strpool *pool)
{
	char line[COMMAND_MAX] = "";
	size_t len = 0;

	for (u32 nr = cursor__u32(cur); nr && !cur->overrun && len < sizeof(line); nr--)
		len += snprintf(line + len, sizeof(line) - len, "%s%s", len ? " " : "",
				read_string(cur, pool) ?: "");
	return *line ? strpool__add(pool, line) : NULL;
}

static void read_event_names(struct cursor *cur, struct events *events)
{
	u32 nr = cursor__u32(cur), attr_size = cursor__u32(cur);

	for (u32 i = 0; i < nr && cursor__take(cur, attr_size); i++) {
		u32 nr_ids = cursor__u32(cur);
		const char *name = read_string(cur, events->names);
		const u8 *ids = cursor__take_array(cur, nr_ids, sizeof(u64));
		struct event *event = ids && nr_ids ? events__by_id(events, load_u64(ids)) : NULL;

		if (!event && i < events->all.nr)
			event = &events->all.items[i];
		if (event && name)
			event->name = name;
	}
}

static void read_pmu_names(struct cursor *cur, struct events *events)
{
	u32 nr = cursor__u32(cur);

	for (u32 i = 0; i < MIN(nr, PMUS_MAX) && !cur->overrun; i++) {
		u32 type = cursor__u32(cur);

		events__set_pmu(events, type, read_string(cur, events->names));
	}
}

void features__add_build_id(struct features *features, struct events *events,
			    const struct record *record)
{
	u16 mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct cursor cur = record__body(record);
	struct path_id *entry;
	const char *path;
	const u8 *bytes;

	cursor__u32(&cur); /* pid */
	bytes = cursor__take(&cur, BUILD_ID_MAX + 4);
	if (!bytes || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
		return;
	path = strpool__addn(events->names, (const char *)cur.pos, cur.left);
	entry = hash__get(&features->build_ids, &path);
	entry->id = record->misc & MISC_BUILD_ID_SIZE ? build_id__from(bytes, bytes[BUILD_ID_MAX]) :
							build_id__from_padded(bytes);
	/* The kernel goes by the path of a vmlinux, if perf found one. */
	if (str__starts_with(path, "[kernel.kallsyms]") ||
	    (mode == PERF_RECORD_MISC_KERNEL && path[0] != '[' && !strstr(path, ".ko")))
		features->kernel_build_id = entry->id;
}

static void read_build_ids(struct cursor *cur, struct features *features, struct events *events)
{
	while (cur->left >= RECORD_HEADER_SIZE) {
		struct record record = record__at(cur->pos, 0);

		if (record.size < RECORD_HEADER_SIZE || !cursor__take(cur, record.size))
			return;
		features__add_build_id(features, events, &record);
	}
}

static void read_caps(struct cursor *cur, struct features *features, struct strpool *pool)
{
	for (u32 nr = cursor__u32(cur); nr && !cur->overrun; nr--) {
		const char *name = read_string(cur, pool), *value = read_string(cur, pool);
		u64 el;

		if (name && value && !strcmp(name, "kernel_el") && parse__u64(value, &el) &&
		    (el == 1 || el == 2))
			features->kernel_el = (int)el;
	}
}

static void read_pmu_caps(struct cursor *cur, struct features *features, struct strpool *pool)
{
	for (u32 nr = cursor__u32(cur); nr && !cur->overrun; nr--) {
		read_caps(cur, features, pool);
		read_string(cur, pool); /* the PMU's name */
	}
}

static void keep_tracing_data(struct cursor cur, struct features *features)
{
	if (features->tracing || !cur.left)
		return;
	features->tracing = memcpy(xmalloc(cur.left), cur.pos, cur.left);
	features->tracing_size = cur.left;
}

bool feature__is_read(u64 id)
{
	return (id >= FEATURE_TRACING_DATA && id <= FEATURE_EVENT_DESC) ||
	       id == FEATURE_PMU_MAPPINGS || id == FEATURE_CPU_PMU_CAPS || id == FEATURE_PMU_CAPS;
}

void features__parse(struct features *features, struct events *events, u64 id, struct cursor cur)
{
	const char **strings[] = {
		[FEATURE_HOSTNAME] = &features->hostname,
		[FEATURE_OSRELEASE] = &features->os_release,
		[FEATURE_VERSION] = &features->perf_version,
		[FEATURE_ARCH] = &features->arch,
		[FEATURE_CPUDESC] = &features->cpu,
		[FEATURE_CPUID] = &features->cpu_id,
	};

	if (id < ARRAY_SIZE(strings) && strings[id])
		*strings[id] = read_string(&cur, events->names);
	else if (id == FEATURE_CMDLINE)
		features->command = read_command(&cur, events->names);
	else if (id == FEATURE_EVENT_DESC)
		read_event_names(&cur, events);
	else if (id == FEATURE_PMU_MAPPINGS)
		read_pmu_names(&cur, events);
	else if (id == FEATURE_BUILD_ID)
		read_build_ids(&cur, features, events);
	else if (id == FEATURE_TRACING_DATA)
		keep_tracing_data(cur, features);
	else if (id == FEATURE_CPU_PMU_CAPS)
		read_caps(&cur, features, events->names);
	else if (id == FEATURE_PMU_CAPS)
		read_pmu_caps(&cur, features, events->names);
}

struct build_id features__build_id(const struct features *features, const char *path)
{
	const struct path_id *entry = hash__find(&features->build_ids, &path);

	return entry ? entry->id : (struct build_id){};
}
