// SPDX-License-Identifier: GPL-2.0
#include "util/base/outfile.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/alloc.h"
#include "util/base/path.h"

static char *temp_name(const struct outfile *file)
{
	return xasprintf("%s.%d.tmp", file->path, getpid());
}

/* A file without a name leaves nothing behind, however the process ends. */
static int open_beside(struct outfile *file)
{
	char *dir __autofree = path__dir(file->path);
	int fd = -1;

	if (!access("/proc/self/fd", X_OK))
		fd = open(dir, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
	if (fd >= 0)
		return fd;
	file->temp = temp_name(file);
	return open(file->temp, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

struct brbe_err *outfile__open(const char *path, struct outfile **ret)
{
	struct outfile *file __cleanup(outfile__freep) = xcalloc(1, sizeof(*file));
	struct stat st;
	int fd;

	if (!strcmp(path, "-") || !strcmp(path, "/dev/stdout")) {
		fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
	} else if (!stat(path, &st) && !S_ISREG(st.st_mode)) {
		fd = open(path, O_WRONLY | O_CLOEXEC);
	} else {
		file->path = realpath(path, NULL) ?: xstrdup(path);
		fd = open_beside(file);
	}
	if (fd < 0)
		return brbe_err__errno("%s: cannot create", path);
	file->out = out__new(fd, path);
	*ret = TAKE(file);
	return NULL;
}

struct brbe_err *outfile__commit(struct outfile *file, bool keep_old)
{
	TRY(out__flush(file->out));
	if (!file->path)
		return NULL;
	if (!file->temp) {
		char *self __autofree = xasprintf("/proc/self/fd/%d", file->out->fd);
		char *temp __autofree = temp_name(file);

		if (linkat(AT_FDCWD, self, AT_FDCWD, temp, AT_SYMLINK_FOLLOW))
			return brbe_err__errno("%s: cannot create", temp);
		file->temp = TAKE(temp);
	}
	if (keep_old && !access(file->path, F_OK)) {
		char *old __autofree = xasprintf("%s.old", file->path);

		if (rename(file->path, old))
			return brbe_err__errno("%s: cannot keep the previous file", old);
	}
	if (rename(file->temp, file->path))
		return brbe_err__errno("%s: cannot create", file->path);
	free(TAKE(file->temp));
	return NULL;
}

void outfile__free(struct outfile *file)
{
	if (!file)
		return;
	if (file->out) {
		close(file->out->fd);
		if (file->temp)
			unlink(file->temp);
	}
	free(file->out);
	free(file->path);
	free(file->temp);
	free(file);
}
