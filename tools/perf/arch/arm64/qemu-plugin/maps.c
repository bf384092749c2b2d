// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/qemu-plugin/maps.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "arch/arm64/qemu-plugin/guest.h"
#include "util/base/path.h"

/* "START-END PERMS OFFSET DEVICE INODE   PATH" */
static bool parse_line(char *line, u64 host, u64 vaddr, struct code_mapping *ret)
{
	char *at = line;
	u64 start = strtoull(at, &at, 16), end = strtoull(at + 1, &at, 16);
	u64 file_off;

	if (host < start || host >= end)
		return false;
	file_off = strtoull(at + strlen(" rwxp "), &at, 16);
	at = strchr(at, '/');
	*ret = (struct code_mapping){ .start = vaddr - (host - start),
				      .end = vaddr + (end - host) };
	ret->file_off = at ? file_off : ret->start;
	ret->path = at ? xstrndup(at, strcspn(at, "\n")) : xstrdup("//anon");
	return true;
}

static struct code_mapping find_in_host(u64 vaddr)
{
	FILE *file __cleanup(fclosep) = fopen("/proc/thread-self/maps", "re");
	char *line __autofree = NULL;
	u64 page = ALIGN_DOWN(vaddr, GUEST_PAGE);
	struct code_mapping found;
	size_t room = 0;

	while (file && getline(&line, &room, file) > 0)
		if (parse_line(line, guest__to_host(vaddr), vaddr, &found))
			return found;
	return (struct code_mapping){ page, page + GUEST_PAGE, page, {}, xstrdup("//anon") };
}

static void read_build_id(int fd, const Elf64_Phdr *segment, struct code_mapping *mapping)
{
	u8 notes[GUEST_PAGE];
	ssize_t size =
		pread(fd, notes, MIN(segment->p_filesz, sizeof(notes)), (off_t)segment->p_offset);

	if (size > 0 && !mapping->build_id.size)
		mapping->build_id = build_id__from_notes(notes, size);
}

/*
 * To the host, the program's code is read-only data, and so merges with what lies beside it.
 * Readers expect the executable segment, as a kernel would have mapped it.
 */
static void fit_to_segment(struct code_mapping *mapping, u64 vaddr)
{
	int fd __cleanup(closep) = open(mapping->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	const u64 bias = mapping->start - mapping->file_off;
	Elf64_Phdr segment;
	Elf64_Ehdr header;

	if (pread(fd, &header, sizeof(header), 0) != sizeof(header) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
		return;
	for (size_t i = 0; i < header.e_phnum; i++) {
		if (pread(fd, &segment, sizeof(segment),
			  (off_t)(header.e_phoff + i * sizeof(segment))) != sizeof(segment))
			return;
		if (segment.p_type == PT_NOTE)
			read_build_id(fd, &segment, mapping);
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X) ||
		    vaddr - bias - segment.p_offset >= segment.p_filesz)
			continue;
		mapping->file_off = ALIGN_DOWN(segment.p_offset, GUEST_PAGE);
		mapping->start = bias + mapping->file_off;
		mapping->end = bias + ALIGN_UP(segment.p_offset + segment.p_filesz, GUEST_PAGE);
	}
}

const struct code_mapping *maps__discover(struct maps *maps, u64 vaddr)
{
	struct code_mapping found;

	vec__for_each(known, &maps->all)
		if (vaddr >= known->start && vaddr < known->end)
			return NULL;
	found = find_in_host(vaddr);
	fit_to_segment(&found, vaddr);
	maps__forget(maps, found.start, found.end - found.start);
	vec__push(&maps->all, found);
	return vec__last(&maps->all);
}

bool maps__forget(struct maps *maps, u64 start, u64 len)
{
	size_t kept = 0, before = maps->all.nr;

	vec__for_each(known, &maps->all) {
		if (known->start < start + len && start < known->end)
			free(known->path);
		else
			maps->all.items[kept++] = *known;
	}
	maps->all.nr = kept;
	return kept < before;
}
