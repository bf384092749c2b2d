/* SPDX-License-Identifier: GPL-2.0 */
/* Histories in the Trace Event format, which Perfetto and Chromium read. */
#ifndef BRBE_RENDER_TRACE_H
#define BRBE_RENDER_TRACE_H

#include "util/base/out.h"
#include "util/flow/session.h"

struct brbe_err *history__write_trace(struct session *session, struct out *out);

#endif
