/* SPDX-License-Identifier: GPL-2.0 */
/* Says how far a profile can be trusted, and what to do with it. */
#ifndef BRBE_FDO_VERDICT_H
#define BRBE_FDO_VERDICT_H

#include "util/fdo/profile.h"

/* Adds lines of text. path is where the profile was written. */
void verdict__add(struct strlist *lines, const struct profile *profile, const char *path);

#endif
