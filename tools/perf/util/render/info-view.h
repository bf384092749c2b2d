/* SPDX-License-Identifier: GPL-2.0 */
/* An overview for people, or as one JSON object. */
#ifndef BRBE_RENDER_INFO_VIEW_H
#define BRBE_RENDER_INFO_VIEW_H

#include "util/base/out.h"
#include "util/fdo/overview.h"

void overview__write_text(const struct overview *overview, struct out *out);
void overview__write_json(const struct overview *overview, struct out *out);

#endif
