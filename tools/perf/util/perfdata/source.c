// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/alloc.h"

/* On such a boundary the kernel can map a large folio with one entry. */
#define WINDOW_ALIGN (2ULL << 20)

static int open_nameless(const char *dir)
{
	char *path __autofree = xasprintf("%s/perf-brbe.XXXXXX", dir);
	int fd = open(dir, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	if (fd >= 0)
		return fd;
	/* Some file systems cannot do that. */
	fd = mkostemp(path, O_CLOEXEC);
	if (fd >= 0)
		unlink(path);
	return fd;
}

struct brbe_err *spool__open(struct out **ret)
{
	const char *dir = getenv("TMPDIR");
	int fd;

	/* /tmp is often held in memory. */
	if (!dir || !*dir)
		dir = access("/var/tmp", W_OK) ? "/tmp" : "/var/tmp";
	fd = open_nameless(dir);
	if (fd < 0)
		return brbe_err__errno("cannot make a temporary file in %s (set TMPDIR)", dir);
	*ret = out__new(fd, "temporary file (set TMPDIR to a folder with room)");
	return NULL;
}

struct brbe_err *spool__finish(struct out *spool, struct source *source)
{
	TRY(out__flush(spool));
	source__close(source);
	source->fd = spool->fd;
	source->size = out__offset(spool);
	spool->fd = -1;
	return NULL;
}

void spool__free(struct out *spool)
{
	if (spool && spool->fd >= 0)
		close(spool->fd);
	free(spool);
}

struct brbe_err *source__open(struct source *source, const char *path, bool *ret_is_stream)
{
	struct stat st;

	source->fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) :
					 fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
	if (source->fd < 0 && errno == ENOENT)
		return brbe_err__new(
			"no such file; make a recording with 'perf brbe record', or name one with -i");
	if (source->fd < 0 && errno == EACCES)
		return brbe_err__new(
			"permission denied; perf lets only the user who recorded read a file, so chown it");
	if (source->fd < 0 || fstat(source->fd, &st))
		return brbe_err__errno("cannot open");
	if (S_ISDIR(st.st_mode))
		return brbe_err__new("is a directory without a file 'data'; name a perf.data");
	if (isatty(source->fd))
		return brbe_err__new("is a terminal; pipe a recording in, or name one with -i");
	source->given = source->size = st.st_size;
	*ret_is_stream = !S_ISREG(st.st_mode);
	return NULL;
}

void source__close(struct source *source)
{
	if (source->fd >= 0)
		close(source->fd);
	source->fd = -1;
}

bool source__read(const struct source *source, u64 offset, void *buf, u64 size)
{
	return offset <= source->size && size <= source->size - offset &&
	       pread(source->fd, buf, size, (off_t)offset) == (ssize_t)size;
}

const u8 *window__move(struct window *window, u64 offset)
{
	u64 start = ALIGN_DOWN(offset, WINDOW_ALIGN);
	u64 size = MIN(offset + WINDOW_SIZE, window->source->size) - start;
	void *data;

	window__exit(window);
	data = mmap(NULL, size, PROT_READ, MAP_SHARED, window->source->fd, (off_t)start);
	if (data == MAP_FAILED)
		return NULL;
	window->data = data;
	window->start = start;
	window->size = size;
	return window->data + (offset - start);
}

void window__exit(struct window *window)
{
	if (window->data)
		munmap((void *)window->data, window->size);
	*window = (struct window){ .source = window->source };
}
