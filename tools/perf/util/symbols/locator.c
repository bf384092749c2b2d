// SPDX-License-Identifier: GPL-2.0
#include "util/symbols/locator.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "util/base/parse.h"
#include "util/base/path.h"
#include "util/symbols/folder-index.h"
#include "util/symbols/module.h"

#define DEBUG_ROOT "/usr/lib/debug"

struct locator {
	struct symbol_paths paths;
	const char *root; /* symfs, or "" */
	char *cache;	  /* perf's build-id cache */
	struct elf_file *given;
	struct folder_index folders;
};

#define add_path(list, ...) vec__push(&(list)->all, xasprintf(__VA_ARGS__))

DEFINE_CLEANUP(struct locator, locator__free)

static struct brbe_err *open_given(const char *path, struct elf_file **ret)
{
	struct brbe_err *err __cleanup(brbe_err__freep) = elf_file__open(path, ret);

	if (err)
		return brbe_err__new("%s: %s; name the program or library that was recorded", path,
				     err->text);
	if (!elf_file__has_code(*ret))
		return brbe_err__new(
			"%s: holds no code; name the linked binary itself, and keep a debug file beside it",
			path);
	return NULL;
}

struct brbe_err *locator__new(const struct symbol_paths *paths, struct locator **ret)
{
	struct locator *locator __cleanup(locator__freep) = xcalloc(1, sizeof(*locator));
	struct elf_file *vmlinux __cleanup(elf_file__freep) = NULL;
	const char *cache = getenv("PERF_BUILDID_DIR");
	struct stat st;

	locator->paths = *paths;
	locator->root = paths->symfs ?: "";
	locator->cache = cache ? xstrdup(cache) : xasprintf("%s/.debug", getenv("HOME") ?: "");
	folder_index__init(&locator->folders);
	if (paths->symfs && (stat(paths->symfs, &st) || !S_ISDIR(st.st_mode)))
		return brbe_err__new(
			"%s: no such folder; --symfs takes a copy of the recorded machine's root",
			paths->symfs);
	if (paths->binary)
		TRY(open_given(paths->binary, &locator->given));
	if (paths->vmlinux)
		TRY(brbe_err__prefix(elf_file__open(paths->vmlinux, &vmlinux), paths->vmlinux));
	*ret = TAKE(locator);
	return NULL;
}

void locator__free(struct locator *locator)
{
	if (!locator)
		return;
	elf_file__free(locator->given);
	folder_index__exit(&locator->folders);
	free(locator->cache);
	free(locator);
}

const struct elf_file *locator__given(const struct locator *locator)
{
	return locator->given;
}

static bool has_given_name(const struct locator *locator, const struct object *object)
{
	const char *path = locator->given->path;

	if (object->kind == OBJECT_KERNEL)
		return str__starts_with(path__base(path), "vmlinux");
	if (object->kind == OBJECT_MODULE) {
		char *given __autofree = module__name(path),
			    *recorded __autofree = module__name(object->path);

		return locator->given->type == ET_REL && !strcmp(given, recorded);
	}
	return object->kind == OBJECT_FILE &&
	       (!strcmp(path__base(path), path__base(object->path)) ||
		path__same_file(path, object->path));
}

bool locator__is_given(const struct locator *locator, const struct object *object)
{
	if (!locator->given)
		return false;
	if (object->build_id.size)
		return build_id__equal(&object->build_id, &locator->given->build_id);
	return has_given_name(locator, object);
}

bool locator__is_rebuilt(const struct locator *locator, const struct object *object)
{
	return locator->given && has_given_name(locator, object) &&
	       !locator__is_given(locator, object);
}

struct brbe_err *locator__mismatch(const struct elf_file *file, const struct object *object)
{
	return brbe_err__new(
		"%s: not the build that was recorded (its build id is %s, the recording has %s); name the recorded build with %s, or record again",
		file->path, file->build_id.size ? build_id__text(&file->build_id).hex : "missing",
		build_id__text(&object->build_id).hex,
		object->kind == OBJECT_KERNEL ? "--vmlinux" : "--binary or --symfs");
}

/* The entries named leaf in perf's cache, and in the cache of the recorded machine. */
static void add_cached(const struct locator *locator, struct strlist *list,
		       const struct build_id *id, const char *leaf)
{
	struct build_id_text text = build_id__text(id);

	if (!id->size)
		return;
	add_path(list, "%s/.build-id/%.2s/%s%s", locator->cache, text.hex, text.hex + 2, leaf);
	if (*locator->root)
		add_path(list, "%s/.debug/.build-id/%.2s/%s%s", locator->root, text.hex,
			 text.hex + 2, leaf);
}

static void add_debug_by_id(const struct locator *locator, struct strlist *list,
			    const struct build_id *id)
{
	struct build_id_text text = build_id__text(id);

	if (!id->size)
		return;
	add_path(list, "%s" DEBUG_ROOT "/.build-id/%.2s/%s.debug", locator->root, text.hex,
		 text.hex + 2);
	if (*locator->root)
		add_path(list, DEBUG_ROOT "/.build-id/%.2s/%s.debug", text.hex, text.hex + 2);
}

static void list_kernels(const struct locator *locator, const struct object *object,
			 struct strlist *list)
{
	if (locator->paths.vmlinux) {
		add_path(list, "%s", locator->paths.vmlinux);
		return;
	}
	/* Without a build id, nothing says that a kernel found here is the right one. */
	if (locator->paths.kallsyms || !object->build_id.size)
		return;
	add_cached(locator, list, &object->build_id, "/elf");
	add_debug_by_id(locator, list, &object->build_id);
	if (object->kernel_release) {
		add_path(list, "%s" DEBUG_ROOT "/boot/vmlinux-%s", locator->root,
			 object->kernel_release);
		add_path(list, "%s/boot/vmlinux-%s", locator->root, object->kernel_release);
		add_path(list, "%s/lib/modules/%s/build/vmlinux", locator->root,
			 object->kernel_release);
	}
}

/* perf names a module by its path if it has found one, and else as [name]. */
static void list_modules(const struct locator *locator, const struct object *object,
			 struct strlist *list)
{
	char *name __autofree = module__name(object->path);
	char *dir __autofree = locator->paths.vmlinux ? path__dir(locator->paths.vmlinux) : NULL;
	const char *folders[] = { *locator->root ? locator->root : NULL, dir };
	const char *suffix = strstr(path__base(object->path), ".ko");

	/* Without a build id, nothing says that this machine's module is the right one. */
	if (suffix && (object->build_id.size || *locator->root)) {
		int len = (int)(suffix - object->path);

		add_path(list, "%s%.*s.ko", locator->root, len, object->path);
		add_path(list, "%s" DEBUG_ROOT "%.*s.ko", locator->root, len, object->path);
	}
	add_cached(locator, list, &object->build_id, "/elf");
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		if (!folders[i])
			continue;
		add_path(list, "%s/%s.ko", folders[i], name);
		add_path(list, "%s/%s.ko", folders[i], name);
		for (char *c = *vec__last(&list->all) + strlen(folders[i]); (c = strchr(c, '_'));)
			*c = '-';
	}
}

/* The likeliest place comes first: a wrong file there is worth a message. */
static void list_code(const struct locator *locator, const struct object *object,
		      struct strlist *list)
{
	if (locator__is_given(locator, object))
		add_path(list, "%s", locator->given->path);
	if (object->kind == OBJECT_KERNEL) {
		list_kernels(locator, object, list);
	} else if (object->kind == OBJECT_MODULE) {
		list_modules(locator, object, list);
	} else if (object->kind == OBJECT_MEMORY) {
		add_cached(locator, list, &object->build_id, "/vdso");
	} else {
		add_path(list, "%s%s%s", locator->root,
			 *locator->root && *object->path != '/' ? "/" : "", object->path);
		if (*locator->root)
			add_path(list, "%s/%s", locator->root, path__base(object->path));
		add_cached(locator, list, &object->build_id, "/elf");
		add_cached(locator, list, &object->build_id, "");
	}
}

/* A renamed file is looked for where the object was, at the top of symfs, and here. */
static struct elf_file *find_renamed(struct locator *locator, const struct object *object)
{
	char *dir __autofree = path__dir(object->path);
	char *rooted __autofree = xasprintf("%s%s", locator->root, dir);
	const char *path;

	if (object->kind != OBJECT_FILE || !object->build_id.size)
		return NULL;
	if (!path__is_system(object->path) || *locator->root)
		folder_index__add(&locator->folders, rooted);
	folder_index__add(&locator->folders, *locator->root ? locator->root : ".");
	path = folder_index__find(&locator->folders, &object->build_id);
	return path ? elf_file__try(path) : NULL;
}

static struct brbe_err *check(const struct elf_file *file, const struct object *object)
{
	if (object->build_id.size && !build_id__equal(&object->build_id, &file->build_id))
		return locator__mismatch(file, object);
	/* An Arm server's /usr/lib is not the laptop's. */
	if (!object->build_id.size && path__is_system(file->path) &&
	    object->arch != CPU_ARCH_UNKNOWN && file->arch != object->arch &&
	    file->arch != CPU_ARCH_OTHER)
		return brbe_err__new(
			"%s: is for another architecture; give a copy of the recorded machine's files with --symfs",
			file->path);
	if (object->kind == OBJECT_MODULE && file->type != ET_REL)
		return brbe_err__new("%s: is not a kernel module; name the .ko file with --binary",
				     file->path);
	if (object->kind != OBJECT_KERNEL && !elf_file__has_code(file))
		return brbe_err__new("%s: holds no code; name the linked binary with --binary",
				     file->path);
	return NULL;
}

struct brbe_err *locator__code(struct locator *locator, const struct object *object,
			       struct elf_file **ret)
{
	struct brbe_err *first __cleanup(brbe_err__freep) = NULL;
	struct strlist list __cleanup(strlist__exit) = {};

	list_code(locator, object, &list);
	vec__for_each(path, &list.all) {
		struct elf_file *file __cleanup(elf_file__freep) = NULL;
		struct brbe_err *err __cleanup(brbe_err__freep) = NULL;

		if (access(*path, F_OK) || (path > list.all.items && !path__is_file(*path)))
			continue;
		err = brbe_err__prefix(elf_file__open(*path, &file), *path) ?: check(file, object);
		if (!err) {
			*ret = TAKE(file);
			return NULL;
		}
		if (!first)
			first = TAKE(err);
	}
	*ret = find_renamed(locator, object);
	if (*ret)
		return NULL;
	if (first)
		return TAKE(first);
	if (object->kind == OBJECT_MODULE)
		return brbe_err__new(
			"%s: no symbols for this module; give --kallsyms, or its unpacked .ko file with --binary or --symfs",
			object->path);
	if (object->kind == OBJECT_KERNEL)
		return brbe_err__new("%s: no symbols for this kernel; give --vmlinux or --kallsyms",
				     object->path);
	return brbe_err__new(
		"%s: not found; name it with --binary, or give the recorded machine's files with --symfs or 'perf archive'",
		object->path);
}

/* .gnu_debuglink: a file name, padding to 4 bytes, and that file's CRC-32. */
static const char *read_debuglink(const struct elf_file *code, u32 *ret_crc)
{
	Elf_Scn *scn = elf_file__section(code, ".gnu_debuglink", NULL);
	const Elf_Data *data = scn ? elf_getdata(scn, NULL) : NULL;

	if (!data || data->d_size < 8 || !memchr(data->d_buf, 0, data->d_size - 4))
		return NULL;
	*ret_crc = load_u32((const u8 *)data->d_buf + data->d_size - 4);
	return data->d_buf;
}

struct elf_file *locator__debug(const struct locator *locator, const struct object *object,
				const struct elf_file *code)
{
	struct strlist list __cleanup(strlist__exit) = {};
	char *recorded_dir __autofree = path__dir(object->path);
	char *real __autofree = realpath(code->path, NULL);
	char *dir __autofree = path__dir(real ?: code->path);
	u32 crc = 0;
	const char *link = read_debuglink(code, &crc);
	struct elf_file *symbols_only = NULL;

	add_debug_by_id(locator, &list, &code->build_id);
	add_cached(locator, &list, &code->build_id, "/debug");
	add_cached(locator, &list, &code->build_id, "/elf");
	add_path(&list, "%s.debug", code->path);
	add_path(&list, "%s" DEBUG_ROOT "%s.debug", locator->root, object->path);
	if (object->kind == OBJECT_MODULE)
		add_path(&list, "%s" DEBUG_ROOT "%s", locator->root, object->path);
	if (link) {
		add_path(&list, "%s/%s", dir, link);
		add_path(&list, "%s/.debug/%s", dir, link);
		add_path(&list, "%s" DEBUG_ROOT "%s/%s", locator->root, recorded_dir, link);
	}
	vec__for_each(path, &list.all) {
		struct elf_file *file __cleanup(elf_file__freep) = elf_file__try(*path);

		if (!file ||
		    (code->build_id.size ? !build_id__equal(&code->build_id, &file->build_id) :
					   !link || crc32_z(0, file->image, file->size) != crc))
			continue;
		if (elf_file__has_dwarf(file)) {
			elf_file__free(symbols_only);
			return TAKE(file);
		}
		if (!symbols_only && elf_file__has_symtab(file))
			symbols_only = TAKE(file);
	}
	return symbols_only;
}

static bool is_running_kernel(const struct build_id *id)
{
	int fd __cleanup(closep) = open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
	u8 notes[4096];
	ssize_t size = fd < 0 ? 0 : read(fd, notes, sizeof(notes));
	struct build_id running = build_id__from_notes(notes, MAX(size, 0));

	return id->size && build_id__equal(id, &running);
}

char *locator__kallsyms(const struct locator *locator, const struct object *kernel)
{
	struct strlist list __cleanup(strlist__exit) = {};

	add_cached(locator, &list, &kernel->build_id, "/kallsyms");
	vec__for_each(path, &list.all)
		if (path__is_file(*path))
			return xstrdup(*path);
	return is_running_kernel(&kernel->build_id) ? xstrdup("/proc/kallsyms") : NULL;
}
