// SPDX-License-Identifier: GPL-2.0
#include "util/symbols/sources.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "util/base/path.h"

#define FILE_SIZE_MAX (256 << 20)
#define LINE_WIDTH_MAX 400
#define TAB 8

struct source_file {
	const char *key;
	char *text; /* mapped; NULL if it was not found, or is empty */
	size_t size;
	VEC(u32) starts; /* of its lines, and of one more */
	bool newer;
};

static char *under(const char *dir, const char *path)
{
	char *joined __autofree = xasprintf("%s/%s", dir, path);

	return path__is_file(joined) ? TAKE(joined) : NULL;
}

static char *find_file(const struct sources *sources, const struct binary *binary, const char *path)
{
	char *beside __autofree = path__dir(binary->code->path), *found = NULL;

	for (const char *end = path; sources->dir && *end && !found; end = strchrnul(end + 1, '/'))
		found = under(sources->dir, end);
	if (found)
		return found;
	if (path__is_file(path))
		return xstrdup(path);
	return *path == '/' ? NULL : under(beside, path);
}

static void read_file(struct source_file *file, const char *path, const struct binary *binary)
{
	int fd __cleanup(closep) = open(path, O_RDONLY | O_CLOEXEC);
	struct stat st, built;
	size_t size;
	void *text;

	if (fd < 0 || fstat(fd, &st) || st.st_size > FILE_SIZE_MAX)
		return;
	size = st.st_size;
	text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (text == MAP_FAILED)
		return;
	file->text = text;
	file->size = size;
	file->newer = !stat(binary->code->path, &built) && st.st_mtime > built.st_mtime;
	vec__push(&file->starts, 0);
	for (size_t at = 0; at < size;) {
		const char *end = memchr(file->text + at, '\n', size - at);

		at = (end ? (size_t)(end - file->text) : size) + 1;
		vec__push(&file->starts, at);
	}
}

static char *expand(const char *text, size_t size)
{
	char line[LINE_WIDTH_MAX + TAB];
	size_t len = 0;

	for (size_t i = 0; i < size && len < LINE_WIDTH_MAX; i++) {
		do
			line[len++] = (char)(text[i] == '\t' ? ' ' : text[i]);
		while (text[i] == '\t' && len % TAB);
	}
	while (len && (line[len - 1] == ' ' || line[len - 1] == '\r'))
		len--;
	return len ? xstrndup(line, len) : xstrdup("");
}

char *sources__line(struct sources *sources, const struct binary *binary, const char *path,
		    u32 line)
{
	const char *key = strpool__add(&sources->paths, path);
	struct source_file *file;
	const u32 *starts;

	if (!sources->files.entry_size)
		sources->files = HASH_OF(struct source_file);
	file = hash__find(&sources->files, &key);
	if (!file) {
		char *found __autofree = find_file(sources, binary, path);

		file = hash__get(&sources->files, &key);
		if (found)
			read_file(file, found, binary);
	}
	if (!line || line >= file->starts.nr)
		return NULL;
	starts = file->starts.items;
	return expand(file->text + starts[line - 1], starts[line] - starts[line - 1] - 1);
}

void sources__warn(const struct sources *sources, const struct diag *diag)
{
	const char *missing = NULL, *newer = NULL;
	size_t nr_missing = 0;

	hash__for_each(const struct source_file, file, &sources->files) {
		nr_missing += !file->text;
		if (!file->text && !missing)
			missing = file->key;
		if (file->newer && !newer)
			newer = file->key;
	}
	if (missing)
		diag__warn(diag, "%s: not found%s; name the source tree with --source-dir", missing,
			   nr_missing > 1 ? ", nor are other sources" : "");
	if (newer)
		diag__warn(diag, "%s: is newer than its binary, so its lines may have moved",
			   newer);
}

void sources__exit(struct sources *sources)
{
	hash__for_each(struct source_file, file, &sources->files) {
		if (file->text)
			munmap(file->text, file->size);
		vec__exit(&file->starts);
	}
	hash__exit(&sources->files);
	strpool__exit(&sources->paths);
}
