/* SPDX-License-Identifier: GPL-2.0 */
/* A report as a table, as JSON Lines or as CSV. */
#ifndef BRBE_RENDER_REPORT_VIEW_H
#define BRBE_RENDER_REPORT_VIEW_H

#include "util/base/out.h"
#include "util/flow/report.h"

/* A limit of 0 shows all rows. */
void report__write_text(const struct report *report, const struct session *session, size_t limit,
			struct out *out);
void report__write_csv(const struct report *report, const struct session *session, size_t limit,
		       struct out *out);
void report__write_json(const struct report *report, const struct session *session, size_t limit,
			struct out *out);

#endif
