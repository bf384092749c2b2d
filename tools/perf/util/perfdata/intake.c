// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/intake.h"

#include "util/perfdata/script-text.h"
#include "util/perfdata/swap.h"
#include "util/perfdata/unpack.h"

static bool has_magic(const char *head, size_t len, const char *magic)
{
	return len >= sizeof(u64) && !memcmp(head, magic, sizeof(u64));
}

static bool is_binary_form(const char *head, size_t len)
{
	return has_magic(head, len, "PERFILE2") || has_magic(head, len, PERF_MAGIC_SWAPPED) ||
	       has_magic(head, len, AGGREGATE_MAGIC);
}

/* Unpacks the source into a temporary file. buf has room for SCRIPT_TEXT_HEAD bytes and a NUL. */
static struct brbe_err *copy_stream(struct source *source, char *buf, struct brbe_err **damage)
{
	struct unpack *unpack __cleanup(unpack__freep) = NULL;
	struct out *spool __cleanup(spool__freep) = NULL;
	bool wanted = true;
	size_t len = 1;

	TRY(unpack__new(source->fd, &unpack));
	TRY(spool__open(&spool));
	while (wanted && len && !spool->error) {
		TRY(unpack__read(unpack, buf, SCRIPT_TEXT_HEAD, &len));
		buf[len] = '\0';
		/* A foreign stream may never end, and its first bytes are enough to refuse it. */
		wanted = out__offset(spool) || is_binary_form(buf, len) ||
			 script_text__is_likely(buf);
		out__write(spool, buf, len);
	}
	if (!len && unpack__broken(unpack))
		*damage = brbe_err__new("its %s stream is cut off or damaged",
					unpack__broken(unpack));
	if (*damage && !out__offset(spool))
		return brbe_err__new("%s; copy it again", (*damage)->text);
	source->given = unpack__consumed(unpack);
	return spool__finish(spool, source);
}

static struct brbe_err *read_head(const struct source *source, char *head, size_t size, size_t *ret)
{
	*ret = MIN(source->size, size);
	head[*ret] = '\0';
	return source__read(source, 0, head, *ret) ? NULL : brbe_err__errno("cannot read");
}

struct brbe_err *intake__open(struct recording *rec, const char *path, struct brbe_err **damage)
{
	char *head __autofree = xmalloc(SCRIPT_TEXT_HEAD + 1);
	struct source *source = &rec->source;
	bool is_stream;
	size_t len = 0;

	TRY(source__open(source, path, &is_stream));
	if (!is_stream)
		TRY(read_head(source, head, sizeof(u64), &len));
	if (is_stream || unpack__is_needed(head, len)) {
		TRY(copy_stream(source, head, damage));
		TRY(read_head(source, head, sizeof(u64), &len));
	}
	rec->is_aggregate = has_magic(head, len, AGGREGATE_MAGIC);
	if (is_binary_form(head, len))
		return NULL;
	TRY(read_head(source, head, SCRIPT_TEXT_HEAD, &len));
	rec->from_text = script_text__is_likely(head);
	return rec->from_text ? script_text__convert(source, damage) : NULL;
}
