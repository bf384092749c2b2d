/* SPDX-License-Identifier: GPL-2.0 */
/* Lines of text from other tools, however an editor, a terminal or a web page has kept them. */
#ifndef BRBE_BASE_LINE_H
#define BRBE_BASE_LINE_H

#include <stdio.h>

#include "util/base/types.h"

/*
 * Drops byte order marks, colour codes and the spaces at the end, and turns no-break spaces into
 * plain ones.
 */
void line__clean(char *line);
/*
 * The next line, cleaned. It ends in LF or CR, so CRLF adds an empty one. What does not fit is
 * dropped. False at the end, or at a NUL, which no text has.
 */
bool line__read(FILE *file, char *line, size_t size);

#endif
