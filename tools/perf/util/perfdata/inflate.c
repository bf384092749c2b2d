// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/inflate.h"

#include <zstd.h>

#include "util/base/alloc.h"

#define PENDING_SIZE (256UL << 10)

/*
 * All compressed records form one stream, and a record inside it can straddle two of them, with
 * plain records in between. So the stream's bytes wait here until their record is whole.
 */
struct inflater {
	ZSTD_DStream *stream;
	struct out *spool;
	u8 *pending;
	size_t used;
};

static void inflater__exit(struct inflater *inf)
{
	ZSTD_freeDStream(inf->stream);
	free(inf->pending);
}

static bool pass_whole_records(struct inflater *inf)
{
	size_t whole = 0;
	bool sound = true;

	while (inf->used - whole >= RECORD_HEADER_SIZE) {
		size_t size = record__at(inf->pending + whole, 0).size;

		sound = size >= RECORD_HEADER_SIZE;
		if (!sound || size > inf->used - whole)
			break;
		whole += size;
	}
	out__write(inf->spool, inf->pending, whole);
	inf->used -= whole;
	memmove(inf->pending, inf->pending + whole, inf->used);
	return sound;
}

/* Returns NULL, or what is wrong. */
static const char *feed(struct inflater *inf, const struct record *record)
{
	struct cursor body = record__body(record);
	u64 size = record->type == RECORD_COMPRESSED2 ? cursor__u64(&body) : body.left;
	ZSTD_inBuffer in = { .src = cursor__take(&body, size), .size = size };
	bool full = false;

	if (!in.src)
		return "its size is wrong";
	while ((full || in.pos < in.size) && !inf->spool->error) {
		ZSTD_outBuffer out = { inf->pending, PENDING_SIZE, inf->used };
		size_t status = ZSTD_decompressStream(inf->stream, &out, &in);

		if (ZSTD_isError(status))
			return ZSTD_getErrorName(status);
		full = out.pos == out.size;
		inf->used = out.pos;
		if (!pass_whole_records(inf))
			return "it does not hold records";
	}
	return NULL;
}

static struct brbe_err *copy(struct out *spool, struct window *window, u64 start, u64 end)
{
	for (u64 pos = start; pos < end && !spool->error; pos += WINDOW_SIZE) {
		u64 size = MIN(end - pos, WINDOW_SIZE);
		const u8 *data = window__get(window, pos, size);

		if (!data)
			return brbe_err__errno("cannot map the file");
		out__write(spool, data, size);
	}
	return NULL;
}

struct brbe_err *inflate__append(struct out *spool, const struct source *source, u64 start, u64 end,
				 struct brbe_err **damage)
{
	struct inflater inf __cleanup(inflater__exit) = { .stream = ZSTD_createDStream(),
							  .spool = spool,
							  .pending = xmalloc(PENDING_SIZE) };
	struct records records __cleanup(records__exit) = records__over(source, start, end);
	const char *fault = NULL;
	struct record record;

	if (!inf.stream)
		return brbe_err__new("out of memory");
	while (!fault && records__next(&records, &record)) {
		if (record__is_compressed(&record))
			fault = feed(&inf, &record);
		else
			TRY(copy(inf.spool, &records.window, record.offset, records.pos));
	}
	TRY(records__error(&records));
	if (fault && !*damage)
		*damage = brbe_err__new("offset %#llx: damaged zstd record (%s)", record.offset,
					fault);
	if ((inf.used || records.stop != RECORDS_END) && !*damage)
		*damage = brbe_err__new("offset %#llx: %s", records.pos,
					records.stop == RECORDS_DAMAGED ?
						"damaged: what follows is not a record" :
						"cut off inside a record");
	return NULL;
}

struct brbe_err *inflate__source(struct source *source, u64 start, u64 end,
				 struct brbe_err **damage)
{
	struct window window __cleanup(window__exit) = { .source = source };
	struct out *spool __cleanup(spool__freep) = NULL;

	TRY(spool__open(&spool));
	TRY(copy(spool, &window, 0, start));
	TRY(inflate__append(spool, source, start, end, damage));
	return spool__finish(spool, source);
}
