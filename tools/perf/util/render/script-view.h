/* SPDX-License-Identifier: GPL-2.0 */
/* Every branch record, for people or as JSON Lines. Each sample's newest record comes first. */
#ifndef BRBE_RENDER_SCRIPT_VIEW_H
#define BRBE_RENDER_SCRIPT_VIEW_H

#include "util/base/out.h"
#include "util/flow/session.h"

struct brbe_err *script__write_text(struct session *session, struct out *out);
struct brbe_err *script__write_json(struct session *session, struct out *out);

#endif
