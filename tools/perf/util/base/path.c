// SPDX-License-Identifier: GPL-2.0
#include "util/base/path.h"

#include <sys/stat.h>
#include <unistd.h>

#include "util/base/parse.h"

const char *path__base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path__dir(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? xstrndup(path, MAX(slash - path, 1)) : xstrdup(".");
}

bool path__is_file(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISREG(st.st_mode);
}

bool path__is_system(const char *path)
{
	if (str__starts_with(path, "/usr/"))
		return !str__starts_with(path, "/usr/local/");
	return str__starts_with(path, "/lib") || str__starts_with(path, "/bin/") ||
	       str__starts_with(path, "/sbin/");
}

bool path__same_file(const char *a, const char *b)
{
	struct stat sa, sb;

	return !stat(a, &sa) && !stat(b, &sb) && sa.st_dev == sb.st_dev && sa.st_ino == sb.st_ino;
}

char *path__find_program(const char *name)
{
	char *dirs __autofree = xstrdup(getenv("PATH") ?: "/usr/local/bin:/usr/bin:/bin");
	char *rest = dirs;

	if (strchr(name, '/'))
		return path__is_file(name) ? xstrdup(name) : NULL;
	for (const char *dir; (dir = strsep(&rest, ":"));) {
		char *path __autofree = xasprintf("%s/%s", *dir ? dir : ".", name);

		if (path__is_file(path) && !access(path, X_OK))
			return TAKE(path);
	}
	return NULL;
}

void closep(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

void fclosep(FILE **file)
{
	if (*file)
		fclose(*file);
}

void closedirp(DIR **dir)
{
	if (*dir)
		closedir(*dir);
}
