// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/writer.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "util/base/version.h"
#include "util/perfdata/sample.h"
#include "util/perfdata/sideband.h"

/* The largest that perf 6.1 takes. */
#define ATTR_SIZE 128
#define NAME_ALIGN 64
#define EVENT_ID 1
#define ROUND_BYTES (8U << 20)

struct known_binary {
	struct {
		const char *path;
		struct build_id id;
	} key;
};

struct writer {
	struct writer_opts opts;
	struct outfile *file;
	struct out *out;
	struct file_header header;
	struct strpool names;
	struct events events;
	struct hash binaries;
	struct writer_totals totals;
	u64 round_start;
};

static void write_u32(struct out *out, u32 value)
{
	out__write(out, &value, sizeof(value));
}

static void write_u64(struct out *out, u64 value)
{
	out__write(out, &value, sizeof(value));
}

static size_t padded_len(const char *text)
{
	return ALIGN_UP(strlen(text) + 1, NAME_ALIGN);
}

static void write_padded(struct out *out, const char *text)
{
	out__puts(out, text);
	out__repeat(out, '\0', padded_len(text) - strlen(text));
}

static void write_string(struct out *out, const char *text)
{
	write_u32(out, padded_len(text));
	write_padded(out, text);
}

struct brbe_err *writer__open(const char *path, const struct writer_opts *opts, struct writer **ret)
{
	struct writer *writer __cleanup(writer__freep) = xcalloc(1, sizeof(*writer));
	struct file_header *header = &writer->header;

	writer->opts = *opts;
	writer->opts.attr.size = ATTR_SIZE;
	writer->binaries = HASH_OF(struct known_binary);
	events__init(&writer->events, &writer->names);
	TRY(events__add(&writer->events, cursor__over(&writer->opts.attr, ATTR_SIZE),
			(struct cursor){}));
	TRY(outfile__open(path, &writer->file));
	writer->out = writer->file->out;
	if (lseek(writer->out->fd, 0, SEEK_CUR) != 0)
		return brbe_err__new(
			"%s: is not a file of its own, and a recording needs one; name a file with -o",
			path);
	*header = (struct file_header){ .magic = PERF_MAGIC,
					.size = sizeof(*header),
					.attr_size = ATTR_SIZE + sizeof(struct file_section) };
	header->attrs = (struct file_section){ sizeof(*header) + sizeof(u64), header->attr_size };
	header->data.offset = header->attrs.offset + header->attrs.size;
	out__write(writer->out, header, sizeof(*header));
	write_u64(writer->out, EVENT_ID);
	out__write(writer->out, &writer->opts.attr, ATTR_SIZE);
	out__write(writer->out, &(struct file_section){ sizeof(*header), sizeof(u64) },
		   sizeof(struct file_section));
	*ret = TAKE(writer);
	return NULL;
}

void writer__free(struct writer *writer)
{
	if (!writer)
		return;
	outfile__free(writer->file);
	events__exit(&writer->events);
	hash__exit(&writer->binaries);
	strpool__exit(&writer->names);
	free(writer);
}

static void take_note(struct writer *writer, const struct record *record)
{
	struct sideband side;
	struct sample sample;

	if (record->type == PERF_RECORD_SAMPLE &&
	    !sample__parse(&writer->events, record, &sample)) {
		writer->totals.nr_samples++;
		writer->totals.nr_entries += sample.nr_entries;
	} else if (record->type == PERF_RECORD_MMAP2 &&
		   sideband__parse(&writer->events, record, &side) && side.map.build_id.size) {
		struct known_binary binary = { { side.name, side.map.build_id } };

		hash__get(&writer->binaries, &binary.key);
	}
}

bool writer__add(struct writer *writer, const void *records, size_t size)
{
	static const struct perf_event_header round = { RECORD_FINISHED_ROUND, 0, sizeof(round) };

	for (size_t at = 0; at < size;) {
		struct record record = record__at((const u8 *)records + at, at);

		take_note(writer, &record);
		at += record.size;
	}
	out__write(writer->out, records, size);
	/* perf holds records back, to sort them, until it meets this. */
	if (out__offset(writer->out) - writer->round_start >= ROUND_BYTES) {
		out__write(writer->out, &round, sizeof(round));
		writer->round_start = out__offset(writer->out);
	}
	return !writer->out->error;
}

static void write_build_ids(const struct writer *writer)
{
	hash__for_each(const struct known_binary, binary, &writer->binaries) {
		struct perf_event_header header = { .misc = PERF_RECORD_MISC_USER |
							    MISC_BUILD_ID_SIZE };

		header.size = sizeof(header) + sizeof(s32) + sizeof(struct build_id) +
			      padded_len(binary->key.path);
		out__write(writer->out, &header, sizeof(header));
		write_u32(writer->out, -1); /* the host, not a guest */
		out__write(writer->out, &binary->key.id, sizeof(struct build_id));
		write_padded(writer->out, binary->key.path);
	}
}

static void write_feature(const struct writer *writer, enum feature_id id)
{
	const struct writer_opts *opts = &writer->opts;
	struct out *out = writer->out;
	struct utsname host = {};
	u32 nr = 0;

	uname(&host);
	switch (id) {
	case FEATURE_BUILD_ID:
		write_build_ids(writer);
		break;
	case FEATURE_HOSTNAME:
		write_string(out, host.nodename);
		break;
	case FEATURE_VERSION:
		write_string(out, "perf-brbe " BRBE_VERSION);
		break;
	case FEATURE_ARCH:
		write_string(out, opts->arch);
		break;
	case FEATURE_NRCPUS:
		write_u32(out, sysconf(_SC_NPROCESSORS_CONF));
		write_u32(out, sysconf(_SC_NPROCESSORS_ONLN));
		break;
	case FEATURE_CPUDESC:
		write_string(out, opts->cpu);
		break;
	case FEATURE_CMDLINE:
		while (opts->command[nr])
			nr++;
		write_u32(out, nr);
		for (u32 i = 0; i < nr; i++)
			write_string(out, opts->command[i]);
		break;
	case FEATURE_EVENT_DESC:
		write_u32(out, 1);
		write_u32(out, ATTR_SIZE);
		out__write(out, &opts->attr, ATTR_SIZE);
		write_u32(out, 1);
		write_string(out, opts->event_name);
		write_u64(out, EVENT_ID);
		break;
	default:
		/* Its bit in the header says it all. */
		break;
	}
}

static struct brbe_err *rewrite(const struct writer *writer, u64 offset, const void *data,
				size_t size)
{
	if (pwrite(writer->out->fd, data, size, (off_t)offset) != (ssize_t)size)
		return brbe_err__errno("%s: cannot write", writer->out->name);
	return NULL;
}

struct brbe_err *writer__commit(struct writer *writer, struct writer_totals *ret)
{
	static const enum feature_id ids[] = { FEATURE_BUILD_ID,    FEATURE_HOSTNAME,
					       FEATURE_VERSION,	    FEATURE_ARCH,
					       FEATURE_NRCPUS,	    FEATURE_CPUDESC,
					       FEATURE_CMDLINE,	    FEATURE_EVENT_DESC,
					       FEATURE_BRANCH_STACK };
	struct file_section sections[ARRAY_SIZE(ids)];
	struct file_header *header = &writer->header;
	const u64 data_end = out__offset(writer->out);

	header->data.size = data_end - header->data.offset;
	out__repeat(writer->out, '\0', sizeof(sections));
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		header->features[0] |= BIT(ids[i]);
		sections[i].offset = out__offset(writer->out);
		write_feature(writer, ids[i]);
		sections[i].size = out__offset(writer->out) - sections[i].offset;
	}
	TRY(out__flush(writer->out));
	TRY(rewrite(writer, data_end, sections, sizeof(sections)));
	TRY(rewrite(writer, 0, header, sizeof(*header)));
	*ret = writer->totals;
	ret->nr_bytes = out__offset(writer->out);
	return outfile__commit(writer->file, true);
}
