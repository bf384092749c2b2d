// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/script-text.h"

#include <ctype.h>
#include <stdio.h>

#include "util/base/parse.h"
#include "util/perfdata/script-line.h"

#define LINE_MAX_BYTES (1U << 20)
/* These keep a record within its 16-bit size. */
#define ENTRIES_MAX 2048
#define NAME_MAX_BYTES 4096
#define REPEATS_MAX 100000
#define EVENT_ID 1

struct converter {
	struct window window;
	u64 offset, number; /* of the next line, and of the current one */
	char line[LINE_MAX_BYTES];
	struct out *out;
	struct brbe_err **damage;

	struct perf_event_attr attr;
	char *event_name;
	bool has_ips, has_pids, has_times;
	u64 repeats; /* of the next sample */
	struct {
		u64 nr;
		struct brbe_entry entries[ENTRIES_MAX];
	} stack;
};

bool script_text__is_likely(const char *head, size_t len)
{
	return !memchr(head, '\0', len) &&
	       (strstr(head, "PERF_RECORD_") || script_line__has_names(head) ||
		strstr(head, "/0x") || strstr(head, "# captured on"));
}

/* Leaves conv->line without its line break, the spaces before that, and a byte order mark. */
static struct brbe_err *next_line(struct converter *conv)
{
	size_t len = MIN(conv->window.source->size - conv->offset, LINE_MAX_BYTES);
	const char *start = (const char *)window__get(&conv->window, conv->offset, len), *end;

	if (!start)
		return brbe_err__errno("cannot read");
	conv->number++;
	end = memchr(start, '\n', len) ?: memchr(start, '\r', len);
	if (!end && len == LINE_MAX_BYTES)
		return brbe_err__new("line %llu is longer than 1 MiB, which is the limit",
				     conv->number);
	conv->offset += end ? (size_t)(end + 1 - start) : len;
	end = end ?: start + len;
	if (end - start >= 3 && !memcmp(start, "\357\273\277", 3))
		start += 3;
	while (end > start && isspace((u8)end[-1]))
		end--;
	snprintf(conv->line, sizeof(conv->line), "%.*s", (int)(end - start), start);
	return NULL;
}

static bool at_end(const struct converter *conv)
{
	return conv->offset == conv->window.source->size;
}

static void damaged(struct converter *conv, const char *what)
{
	if (!*conv->damage)
		*conv->damage = brbe_err__new("line %llu: %s", conv->number, what);
}

/* Writes a record of a fixed part and, unless it is NULL, a name. */
static void put_record(struct out *out, u32 type, u16 misc, const void *fixed, size_t size,
		       const char *name)
{
	size_t len = name ? strnlen(name, NAME_MAX_BYTES) : 0;
	size_t total = ALIGN_UP(sizeof(struct perf_event_header) + size + len + !!name, 8);
	struct perf_event_header header = { type, misc, total };

	out__write(out, &header, sizeof(header));
	out__write(out, fixed, size);
	out__write(out, name ?: "", len);
	out__repeat(out, '\0', total - sizeof(header) - size - len);
}

static void put_comment(struct converter *conv)
{
	static const struct {
		const char *label;
		u64 id;
	} features[] = {
		{ "# hostname : ", FEATURE_HOSTNAME },	  { "# os release : ", FEATURE_OSRELEASE },
		{ "# perf version : ", FEATURE_VERSION }, { "# arch : ", FEATURE_ARCH },
		{ "# cpudesc : ", FEATURE_CPUDESC },	  { "# cpuid : ", FEATURE_CPUID },
	};

	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		const char *value = conv->line + strlen(features[i].label);
		u32 fixed[3] = { features[i].id };

		if (!str__starts_with(conv->line, features[i].label))
			continue;
		fixed[2] = strnlen(value, NAME_MAX_BYTES) + 1;
		put_record(conv->out, RECORD_FEATURE, 0, fixed, sizeof(fixed), value);
	}
}

static void put_sideband(struct converter *conv, const struct sideband *side)
{
	/* Samples without pids share one address space, to which every mapping is added. */
	s32 pid = conv->has_pids || side->pid == -1 ? side->pid : 1;
	struct {
		s32 pid, tid;
		u64 start, len, file_off;
		u8 id_size, reserved[3], id[BUILD_ID_MAX];
		u32 prot, flags;
	} map = { .pid = pid, .tid = side->tid };
	s32 fork[6] = { pid, side->parent.pid, side->tid, side->parent.tid };

	if (sideband__is_map(side)) {
		map.start = side->map.start;
		map.len = side->map.len;
		map.file_off = side->map.file_off;
		map.id_size = side->map.build_id.size;
		memcpy(map.id, side->map.build_id.bytes, sizeof(map.id));
		put_record(conv->out, side->type, PERF_RECORD_MISC_MMAP_BUILD_ID, &map, sizeof(map),
			   side->name);
	} else if (conv->has_pids && side->type == PERF_RECORD_FORK) {
		put_record(conv->out, side->type, 0, fork, sizeof(fork), NULL);
	} else if (conv->has_pids) {
		put_record(conv->out, side->type, side->misc, &map, 2 * sizeof(s32), side->name);
	}
}

static void put_sample(struct converter *conv, const char *text)
{
	struct script_ids ids = script_line__ids(conv->line, text);
	struct perf_event_header header = { .type = PERF_RECORD_SAMPLE };
	size_t size;

	/* Whatever follows the entries is another field, unless it starts like one of them. */
	for (conv->stack.nr = 0; str__starts_with(text, "0x"); conv->stack.nr++) {
		if (conv->stack.nr == ENTRIES_MAX) {
			damaged(conv, "more than 2048 entries in a sample");
			return;
		}
		text = script_line__entry(text, &conv->stack.entries[conv->stack.nr]);
		if (!text) {
			damaged(conv, "a branch entry is cut off or damaged");
			return;
		}
	}
	if (script_line__entries(text) || script_line__has_names(text)) {
		damaged(conv, "other text interrupts the branch entries");
		return;
	}
	size = sizeof(u64) + conv->stack.nr * BRANCH_ENTRY_SIZE;
	header.size =
		sizeof(header) + 8UL * (conv->has_ips + conv->has_pids + conv->has_times) + size;
	for (u64 i = 0; i < conv->repeats; i++) {
		out__write(conv->out, &header, sizeof(header));
		if (conv->has_ips)
			out__write(conv->out, &ids.ip, sizeof(ids.ip));
		if (conv->has_pids)
			out__write(conv->out, (s32[]){ ids.pid, ids.tid }, 2 * sizeof(s32));
		if (conv->has_times)
			out__write(conv->out, &ids.time, sizeof(ids.time));
		out__write(conv->out, &conv->stack, size);
	}
}

static struct brbe_err *put_line(struct converter *conv)
{
	const char *entries = conv->line[0] == '#' ? NULL : script_line__entries(conv->line);
	struct sideband side;

	if (entries) {
		put_sample(conv, entries);
		conv->repeats = 1;
	} else if (conv->line[0] == '#') {
		put_comment(conv);
	} else if (script_line__sideband(conv->line, &side)) {
		put_sideband(conv, &side);
	} else if (strstr(conv->line, "PERF_RECORD_MMAP")) {
		damaged(conv, "a mapping is cut off or damaged");
	} else if (!conv->has_pids && conv->line[0] &&
		   !conv->line[strspn(conv->line, "0123456789")]) {
		/* llvm-profgen's way to say how often the next sample came. */
		if (!parse__u64(conv->line, &conv->repeats) || conv->repeats > REPEATS_MAX)
			return brbe_err__new(
				"line %llu repeats a sample more than %d times, which is the limit",
				conv->number, REPEATS_MAX);
	}
	return NULL;
}

/* Learns the event and the samples' fields, from all that comes up to the first sample. */
static struct brbe_err *survey(struct converter *conv)
{
	static const char event_label[] = "# event : name = ";
	VEC(s32) pids = {};
	struct brbe_err *err = NULL;
	const char *entries = NULL;

	while (!entries && !at_end(conv) && !(err = next_line(conv))) {
		const char *name = conv->line + strlen(event_label);
		struct sideband side;

		if (conv->line[0] == '#') {
			if (!conv->event_name && str__starts_with(conv->line, event_label) &&
			    script_line__event(conv->line, &conv->attr))
				conv->event_name = xasprintf("%.*s", (int)strcspn(name, ","), name);
		} else if (script_line__sideband(conv->line, &side)) {
			vec__push(&pids, side.pid);
		} else if (script_line__entries(conv->line)) {
			entries = script_line__entries(conv->line);
		} else if (script_line__has_names(conv->line)) {
			err = brbe_err__new(
				"line %llu has names in place of addresses; run perf script with -F brstack, not brstacksym",
				conv->number);
			break;
		}
	}
	if (entries) {
		struct script_ids ids = script_line__ids(conv->line, entries);

		conv->has_pids = ids.has_pid && (!ids.lone || !pids.nr);
		vec__for_each(pid, &pids)
			conv->has_pids |= ids.has_pid && *pid == ids.pid;
		conv->has_times = ids.has_time;
		conv->has_ips = ids.has_ip;
	} else if (!err) {
		err = brbe_err__new(
			"no branch entries in this text; make it with 'perf script --show-mmap-events -F pid,ip,brstack'");
	}
	vec__exit(&pids);
	return err;
}

static void put_event(struct converter *conv)
{
	struct {
		struct perf_event_attr attr;
		u64 id;
	} event = { conv->attr, EVENT_ID };

	event.attr.size = sizeof(event.attr);
	event.attr.sample_type = PERF_SAMPLE_BRANCH_STACK | (conv->has_ips ? PERF_SAMPLE_IP : 0) |
				 (conv->has_pids ? PERF_SAMPLE_TID : 0) |
				 (conv->has_times ? PERF_SAMPLE_TIME : 0);
	/* The records below have neither of the fields that these bits would add. */
	event.attr.branch_sample_type &= ~(PERF_SAMPLE_BRANCH_HW_INDEX | SAMPLE_BRANCH_COUNTERS);
	out__write(conv->out, (u64[]){ PERF_MAGIC, PERF_PIPE_HEADER_SIZE }, PERF_PIPE_HEADER_SIZE);
	put_record(conv->out, RECORD_HEADER_ATTR, 0, &event, sizeof(event), NULL);
	put_record(conv->out, RECORD_EVENT_UPDATE, 0, (u64[]){ EVENT_UPDATE_NAME, EVENT_ID },
		   2 * sizeof(u64), conv->event_name ?: "unknown");
}

static void converter__free(struct converter *conv)
{
	window__exit(&conv->window);
	spool__free(conv->out);
	free(conv->event_name);
	free(conv);
}
DEFINE_CLEANUP(struct converter, converter__free)

struct brbe_err *script_text__convert(struct source *source, struct brbe_err **damage)
{
	struct converter *conv __cleanup(converter__freep) = xcalloc(1, sizeof(*conv));

	conv->window.source = source;
	conv->damage = damage;
	conv->attr.type = PERF_TYPE_RAW;
	conv->repeats = 1;
	TRY(survey(conv));
	TRY(spool__open(&conv->out));
	put_event(conv);
	for (conv->offset = conv->number = 0; !at_end(conv) && !conv->out->error;) {
		TRY(next_line(conv));
		TRY(put_line(conv));
	}
	return spool__finish(conv->out, source);
}
