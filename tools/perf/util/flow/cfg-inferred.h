/* SPDX-License-Identifier: GPL-2.0 */
/* Gives a function's blocks and arcs their counts by inference. For cfg.c. */
#ifndef BRBE_FLOW_CFG_INFERRED_H
#define BRBE_FLOW_CFG_INFERRED_H

#include "util/flow/cfg.h"

/* The cfg has its instructions, and nothing else yet. seen is that of its binary. */
void cfg__infer(struct cfg *cfg, const struct coverage *seen, struct session *session);

#endif
