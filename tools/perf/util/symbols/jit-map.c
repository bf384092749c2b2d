// SPDX-License-Identifier: GPL-2.0
#include "util/symbols/jit-map.h"

#include <ctype.h>

#include "util/base/line.h"
#include "util/base/path.h"

#define LINE_MAX_BYTES 16384

/* From one start or end of a line to the next. */
struct piece {
	u64 start;
	u32 line; /* the index plus 1 of the last one that covers it, or 0 */
	u32 next; /* leads on to the first piece from here that has no line yet */
};

struct pieces {
	VEC(struct piece) all;
};

static bool take_hex(char **text, u64 *ret)
{
	*text += strspn(*text, " \t");
	if (!isxdigit((u8) * *text))
		return false;
	*ret = strtoull(*text, text, 16);
	return isblank((u8) * *text);
}

static void add_line(char *text, struct strpool *names, struct symbols *lines)
{
	struct symbol symbol = { .code = true };

	if (!take_hex(&text, &symbol.vaddr) || !take_hex(&text, &symbol.size) || !symbol.size ||
	    symbol.size > U64_MAX - symbol.vaddr)
		return;
	symbol.raw = strpool__add(names, text + strspn(text, " \t"));
	vec__push(&lines->all, symbol);
}

static int by_start(const void *left, const void *right)
{
	return CMP(((const struct piece *)left)->start, ((const struct piece *)right)->start);
}

static u32 first_free(struct piece *pieces, u32 at)
{
	while (pieces[at].next != at)
		at = pieces[at].next = pieces[pieces[at].next].next;
	return at;
}

/* From the last line back, each takes the pieces that are still free. */
static void share_out(const struct symbols *lines, struct pieces *pieces)
{
	struct piece *all;

	vec__for_each(line, &lines->all) {
		vec__push(&pieces->all, (struct piece){ .start = line->vaddr });
		vec__push(&pieces->all, (struct piece){ .start = line->vaddr + line->size });
	}
	vec__sort(&pieces->all, by_start);
	all = pieces->all.items;
	for (u32 i = 0; i < pieces->all.nr; i++)
		all[i].next = i;
	for (u32 nr = lines->all.nr; nr; nr--) {
		const struct symbol *line = &lines->all.items[nr - 1];
		u32 at = vec__count_upto(&pieces->all, start, line->vaddr) - 1;

		while (at = first_free(all, at), all[at].start < line->vaddr + line->size) {
			all[at].line = nr;
			all[at].next = at + 1;
		}
	}
}

static void keep_pieces(const struct symbols *lines, const struct pieces *pieces,
			struct symbols *ret)
{
	u32 last = 0;

	vec__for_each(piece, &pieces->all) {
		if (piece == vec__last(&pieces->all) || piece[1].start == piece->start)
			continue;
		if (piece->line && piece->line != last) {
			vec__push(&ret->all, lines->all.items[piece->line - 1]);
			vec__last(&ret->all)->vaddr = piece->start;
		}
		if (piece->line)
			vec__last(&ret->all)->size = piece[1].start - vec__last(&ret->all)->vaddr;
		last = piece->line;
	}
}

struct brbe_err *jit_map__read(const char *path, struct strpool *names, struct symbols *ret)
{
	FILE *file __cleanup(fclosep) = fopen(path, "re");
	struct symbols lines __cleanup(vec__exit) = {};
	struct pieces pieces __cleanup(vec__exit) = {};
	char line[LINE_MAX_BYTES];

	if (!file)
		return brbe_err__errno("%s: cannot open", path);
	while (line__read(file, line, sizeof(line)))
		add_line(line, names, &lines);
	if (!lines.all.nr)
		return brbe_err__new(
			"%s: has no line of the form 'START SIZE NAME'; copy it again, once the JIT has written it",
			path);
	share_out(&lines, &pieces);
	keep_pieces(&lines, &pieces, ret);
	return NULL;
}
