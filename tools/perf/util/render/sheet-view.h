/* SPDX-License-Identifier: GPL-2.0 */
/* A sheet as a table, as JSON Lines or as CSV. */
#ifndef BRBE_RENDER_SHEET_VIEW_H
#define BRBE_RENDER_SHEET_VIEW_H

#include "util/base/out.h"
#include "util/flow/sheet.h"

enum sheet_format {
	SHEET_TEXT,
	SHEET_JSON,
	SHEET_CSV,
};

struct sheet_opts {
	enum sheet_format format;
	size_t limit;  /* of rows; 0 shows all */
	bool emulated; /* a last column in JSON and CSV */
};

void sheet__write(const struct sheet *sheet, const struct sheet_opts *opts, struct out *out);

#endif
