// SPDX-License-Identifier: GPL-2.0
#include "util/symbols/live.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/path.h"
#include "util/symbols/search-path.h"

/* Whether the process has another one than ours, of an entry in /proc that we may read. */
static bool differs(s32 pid, const char *entry)
{
	char *theirs __autofree = xasprintf("/proc/%d/%s", pid, entry);
	char *ours __autofree = xasprintf("/proc/self/%s", entry);

	return pid > 0 && path__same_file(theirs, theirs) && !path__same_file(theirs, ours);
}

static char *foreign_root(s32 pid)
{
	return differs(pid, "ns/mnt") || differs(pid, "root") ? xasprintf("/proc/%d/root", pid) :
								NULL;
}

/* overlayfs shows another device than the kernel records, and may number its layers in the top. */
bool live__has_inode(const char *path, u64 inode)
{
	struct stat st;

	return path && inode && !stat(path, &st) && (u32)st.st_ino == (u32)inode;
}

char *live__root(const struct object *object)
{
	for (size_t i = 0; i < ARRAY_SIZE(object->seen); i++) {
		char *root __autofree = foreign_root(object->seen[i].pid);
		struct search_path search __cleanup(search_path__exit) = { .root = root };
		char *path __autofree = NULL;

		if (!root)
			continue;
		search_path__add(&search, "%s", object->path);
		path = search_path__first(&search);
		if (object->build_id.size ? path != NULL :
					    live__has_inode(path, object->seen[i].inode))
			return TAKE(root);
	}
	return NULL;
}

char *live__program(const struct object *object)
{
	for (size_t i = 0; i < ARRAY_SIZE(object->seen); i++) {
		char *path __autofree = xasprintf("/proc/%d/exe", object->seen[i].pid);

		if (live__has_inode(path, object->seen[i].inode))
			return TAKE(path);
	}
	return NULL;
}

char *live__container(s32 pid, s32 *ret_inner_pid)
{
	char *path __autofree = xasprintf("/proc/%d/status", pid);
	FILE *status __cleanup(fclosep) = fopen(path, "re");
	char line[512];

	*ret_inner_pid = pid;
	/* "NSpid:", and a pid for each namespace from the outermost in. */
	while (status && fgets(line, sizeof(line), status))
		if (str__starts_with(line, "NSpid:\t"))
			*ret_inner_pid = (s32)strtol(strrchr(line, '\t'), NULL, 10);
	return foreign_root(pid) ?: *ret_inner_pid != pid ? xasprintf("/proc/%d/root", pid) : NULL;
}

bool live__is_kernel(const struct build_id *id)
{
	int fd __cleanup(closep) = open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
	u8 notes[4096];
	ssize_t size = fd < 0 ? 0 : read(fd, notes, sizeof(notes));
	struct build_id running = build_id__from_notes(notes, MAX(size, 0));

	return id->size && build_id__equal(id, &running);
}
