// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/script-text.h"

#include <stdio.h>

#include "util/base/line.h"
#include "util/base/parse.h"
#include "util/perfdata/draft.h"
#include "util/perfdata/growth.h"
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
	u64 searched;	    /* up to here, the next line has no LF */
	char line[LINE_MAX_BYTES];
	struct out *out;
	struct brbe_err **damage;

	struct perf_event_attr attr;
	char *event_name;
	bool has_ips, has_pids, has_times;
	s32 shared_pid; /* the first that has a mapping */
	u64 repeats;	/* of the next sample */
	/* With call chains, a sample's ids, its chain and its entries are on lines of their own. */
	struct script_ids head;
	bool in_chain;
	struct draft draft;
};

bool script_text__is_likely(const char *head)
{
	return strstr(head, "PERF_RECORD_") || script_line__has_names(head) ||
	       strstr(head, "/0x") || strstr(head, "# captured on");
}

static void damaged(struct converter *conv, const char *what)
{
	if (!*conv->damage)
		*conv->damage = brbe_err__new("line %llu: %s", conv->number, what);
}

static struct brbe_err *next_line(struct converter *conv)
{
	size_t len = MIN(conv->window.source->size - conv->offset, LINE_MAX_BYTES);
	const char *start = (const char *)window__get(&conv->window, conv->offset, len), *end;
	size_t known = MAX(conv->searched, conv->offset) - conv->offset;

	if (!start)
		return brbe_err__errno("cannot read");
	conv->number++;
	end = memchr(start + known, '\n', len - known);
	known = end ? (size_t)(end - start) : len;
	conv->searched = conv->offset + known;
	/* A CR ends a line too, unless an LF follows it. */
	end = memchr(start, '\r', known - (end && known)) ?: end;
	if (!end && len == LINE_MAX_BYTES)
		return brbe_err__new("line %llu is longer than 1 MiB, which is the limit",
				     conv->number);
	conv->offset += end ? (size_t)(end + 1 - start) : len;
	end = end ?: start + len;
	if (memchr(start, '\0', end - start)) {
		damaged(conv, "has a NUL byte, which is no text");
		end = start;
	}
	snprintf(conv->line, sizeof(conv->line), "%.*s", (int)(end - start), start);
	line__clean(conv->line);
	return NULL;
}

static bool at_end(const struct converter *conv)
{
	return conv->offset == conv->window.source->size;
}

/* For a line without entries. */
static void follow_chain(struct converter *conv)
{
	const char *line = conv->line;
	bool in_chain = line[0] == '\t';

	if (!in_chain) {
		conv->head = script_line__ids(line, line + strlen(line));
	} else if (!conv->in_chain) {
		conv->head.ip = strtoull(line, NULL, 16);
		conv->head.has_ip = true;
	}
	conv->in_chain = in_chain;
}

static struct script_ids take_ids(struct converter *conv, const char *entries)
{
	bool chained = conv->in_chain && entries == conv->line + strspn(conv->line, " ");

	conv->in_chain = false;
	return chained ? conv->head : script_line__ids(conv->line, entries);
}

/* Ends the draft with the name, unless that is NULL. */
static void put_draft(struct converter *conv, const char *name)
{
	if (name)
		draft__string(&conv->draft, name, NAME_MAX_BYTES);
	out__write(conv->out, conv->draft.words, draft__end(&conv->draft));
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
		struct {
			u32 size;
			char text[256];
		} string = { .size = sizeof(string.text) };

		if (!str__starts_with(conv->line, features[i].label))
			continue;
		memcpy(string.text, value, strnlen(value, sizeof(string.text)));
		draft__begin(&conv->draft, RECORD_FEATURE, 0);
		draft__u64(&conv->draft, features[i].id);
		draft__bytes(&conv->draft, &string, sizeof(string));
		put_draft(conv, NULL);
	}
}

static void put_mapping(struct converter *conv, const struct sideband *side)
{
	struct draft *draft = &conv->draft;
	u8 id[4 + BUILD_ID_MAX] = { side->map.build_id.size };

	if (!conv->shared_pid && side->pid > 0)
		conv->shared_pid = side->pid;
	memcpy(id + 4, side->map.build_id.bytes, BUILD_ID_MAX);
	draft__begin(draft, side->type, side->misc | PERF_RECORD_MISC_MMAP_BUILD_ID);
	/* Samples without pids share one address space, to which every mapping is added. */
	draft__pair(draft, conv->has_pids || side->pid == -1 ? side->pid : conv->shared_pid,
		    side->tid);
	draft__u64(draft, side->map.start);
	draft__u64(draft, side->map.len);
	draft__u64(draft, side->map.file_off);
	draft__bytes(draft, id, sizeof(id));
	draft__pair(draft, 0, 0); /* prot, flags */
	put_draft(conv, side->name);
}

static void put_task(struct converter *conv, const struct sideband *side)
{
	struct draft *draft = &conv->draft;

	draft__begin(draft, side->type, side->misc);
	if (side->type == PERF_RECORD_FORK) {
		draft__pair(draft, side->pid, side->parent.pid);
		draft__pair(draft, side->tid, side->parent.tid);
		draft__u64(draft, 0); /* time */
	} else {
		draft__pair(draft, side->pid, side->tid);
	}
	put_draft(conv, side->name);
}

static void put_lost(struct converter *conv, u64 nr)
{
	draft__begin(&conv->draft, PERF_RECORD_LOST, 0);
	draft__u64(&conv->draft, EVENT_ID);
	draft__u64(&conv->draft, nr);
	put_draft(conv, NULL);
}

/* Returns NULL, or what is wrong with the line. */
static const char *draft_sample(struct converter *conv, const char *text)
{
	struct script_ids ids = take_ids(conv, text);
	struct draft *draft = &conv->draft;
	u64 *nr;

	draft__begin(draft, PERF_RECORD_SAMPLE, 0);
	if (conv->has_ips)
		draft__u64(draft, ids.ip);
	if (conv->has_pids)
		draft__pair(draft, ids.pid, ids.tid);
	if (conv->has_times)
		draft__u64(draft, ids.time);
	nr = &draft->words[draft->nr];
	/* Whatever follows the entries is another field, unless it starts like one of them. */
	for (draft__u64(draft, 0); str__starts_with(text, "0x"); ++*nr) {
		struct brbe_entry entry;

		if (*nr == ENTRIES_MAX)
			return "more than 2048 entries in a sample";
		text = script_line__entry(text, &entry);
		if (!text)
			return "a branch entry is cut off or damaged";
		draft__bytes(draft, &entry, BRANCH_ENTRY_SIZE);
	}
	if (script_line__entries(text) || script_line__has_names(text))
		return "other text interrupts the branch entries";
	return NULL;
}

static struct brbe_err *put_sample(struct converter *conv, const char *text)
{
	const char *fault = draft_sample(conv, text);
	u64 repeats = fault ? 0 : conv->repeats, size = draft__end(&conv->draft);

	conv->repeats = 1;
	if (fault)
		damaged(conv, fault);
	TRY(growth__check(conv->window.source->given, out__offset(conv->out) + repeats * size,
			  "lower its repeat counts"));
	for (u64 i = 0; i < repeats; i++)
		out__write(conv->out, conv->draft.words, size);
	return NULL;
}

static struct brbe_err *put_line(struct converter *conv)
{
	const char *entries = conv->line[0] == '#' ? NULL : script_line__entries(conv->line);
	struct sideband side;
	u64 nr_lost;

	if (entries)
		return put_sample(conv, entries);
	follow_chain(conv);
	if (conv->line[0] == '#') {
		put_comment(conv);
	} else if (script_line__sideband(conv->line, &side)) {
		if (sideband__is_map(&side))
			put_mapping(conv, &side);
		else if (conv->has_pids)
			put_task(conv, &side);
	} else if (script_line__lost(conv->line, &nr_lost)) {
		put_lost(conv, nr_lost);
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
		} else {
			follow_chain(conv);
		}
	}
	if (entries) {
		/* Above a chain, a lone number may also be a count of repeats. */
		bool chained = conv->in_chain;
		struct script_ids ids = take_ids(conv, entries);

		conv->has_pids = ids.has_pid && (!ids.lone || (!pids.nr && !chained));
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
	struct perf_event_attr attr = conv->attr;

	attr.size = sizeof(attr);
	attr.sample_type = PERF_SAMPLE_BRANCH_STACK | (conv->has_ips ? PERF_SAMPLE_IP : 0) |
			   (conv->has_pids ? PERF_SAMPLE_TID : 0) |
			   (conv->has_times ? PERF_SAMPLE_TIME : 0);
	/* The records below have neither of the fields that these bits would add. */
	attr.branch_sample_type &= ~(PERF_SAMPLE_BRANCH_HW_INDEX | SAMPLE_BRANCH_COUNTERS);
	out__write(conv->out, (u64[]){ PERF_MAGIC, PERF_PIPE_HEADER_SIZE }, PERF_PIPE_HEADER_SIZE);
	draft__begin(&conv->draft, RECORD_HEADER_ATTR, 0);
	draft__bytes(&conv->draft, &attr, sizeof(attr));
	draft__u64(&conv->draft, EVENT_ID);
	put_draft(conv, NULL);
	draft__begin(&conv->draft, RECORD_EVENT_UPDATE, 0);
	draft__u64(&conv->draft, EVENT_UPDATE_NAME);
	draft__u64(&conv->draft, EVENT_ID);
	put_draft(conv, conv->event_name ?: "unknown");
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
	conv->offset = conv->number = conv->searched = 0;
	while (!at_end(conv) && !conv->out->error) {
		TRY(next_line(conv));
		TRY(put_line(conv));
	}
	return spool__finish(conv->out, source);
}
