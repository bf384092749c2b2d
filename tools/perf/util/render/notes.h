/* SPDX-License-Identifier: GPL-2.0 */
/* What every view of a session must say about its data. */
#ifndef BRBE_RENDER_NOTES_H
#define BRBE_RENDER_NOTES_H

#include "util/base/out.h"
#include "util/flow/session.h"

#define NOTE_EMULATED "Emulated: branches are exact; cycles and mispredictions are a model's."
#define NOTE_CALL_STACKS "Call-stack mode: entries are calls still open, not branches in a row."

/* As comment lines. */
static inline void notes__write(const struct session *session, struct out *out)
{
	if (session->emulated)
		out__puts(out, "# " NOTE_EMULATED "\n");
	if (session->call_stacks)
		out__puts(out, "# " NOTE_CALL_STACKS "\n");
}

#endif
