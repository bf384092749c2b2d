/* SPDX-License-Identifier: GPL-2.0 */
/* Fills a line profile from a binary's coverage and its DWARF. */
#ifndef BRBE_FDO_LINE_COUNTS_H
#define BRBE_FDO_LINE_COUNTS_H

#include "util/fdo/profile.h"

/* Applies the filter's --symbol to the functions. */
void line_counts__add(struct profile *profile);

#endif
