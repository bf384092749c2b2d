/* SPDX-License-Identifier: GPL-2.0 */
/* Histories as indented text, or as JSON Lines. */
#ifndef BRBE_RENDER_HISTORY_VIEW_H
#define BRBE_RENDER_HISTORY_VIEW_H

#include "util/base/out.h"
#include "util/flow/session.h"

/* With calls_only, branches that stay in their function are left out. */
struct brbe_err *history__write_text(struct session *session, bool calls_only, struct out *out);
struct brbe_err *history__write_json(struct session *session, bool calls_only, struct out *out);

#endif
