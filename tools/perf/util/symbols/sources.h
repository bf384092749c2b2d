/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of source files. Each file is read once. Set dir, and leave the rest zero. */
#ifndef BRBE_SYMBOLS_SOURCES_H
#define BRBE_SYMBOLS_SOURCES_H

#include "util/base/strpool.h"
#include "util/symbols/binary.h"

struct sources {
	const char *dir; /* where to look first, by ever shorter ends of a path; or NULL */
	struct strpool paths;
	struct hash files;
};

/* With its tabs expanded. NULL if the file or the line is not there. The caller frees it. */
char *sources__line(struct sources *sources, const struct binary *binary, const char *path,
		    u32 line);
/* Names the files that were not found, or that have changed since their binary was built. */
void sources__warn(const struct sources *sources, const struct diag *diag);
void sources__exit(struct sources *sources);

#endif
