/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An output file that appears whole or not at all.
 *
 * "-" is standard output. It, devices and FIFOs are written in place.
 */
#ifndef BRBE_BASE_OUTFILE_H
#define BRBE_BASE_OUTFILE_H

#include "util/base/out.h"

struct outfile {
	struct out *out;
	char *path; /* the final name, with symbolic links followed; NULL if written in place */
	char *temp; /* NULL while the file has no name */
};

struct brbe_err *outfile__open(const char *path, struct outfile **ret);
/* Gives the file its name. With keep_old, a file that had the name becomes NAME.old. */
struct brbe_err *outfile__commit(struct outfile *file, bool keep_old);
/* Discards what was not committed. */
void outfile__free(struct outfile *file);
DEFINE_CLEANUP(struct outfile, outfile__free)

#endif
