// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/emulate/launcher.h"

/* In QEMU's options a comma stands for itself if it is doubled. */
static char *escape(const char *text)
{
	char *escaped = xmalloc(2 * strlen(text) + 1), *at = escaped;

	for (; *text; text++) {
		*at++ = *text;
		if (*text == ',')
			*at++ = ',';
	}
	*at = '\0';
	return escaped;
}

static void add(struct strlist *list, const char *word)
{
	vec__push(&list->all, xstrdup(word));
}

void launcher__command(const struct launcher *launcher, const char *program, char *const *argv,
		       struct strlist *ret)
{
	char *plugin __autofree = escape(launcher->plugin);
	char *name __autofree = escape(program);

	add(ret, launcher->qemu);
	if (*launcher->sysroot) {
		add(ret, "-L");
		add(ret, launcher->sysroot);
	}
	add(ret, "-plugin");
	vec__push(&ret->all,
		  xasprintf("file=%s,channel=%s,program=%s", plugin, launcher->channel, name));
	add(ret, "-0");
	add(ret, *argv ?: "");
	add(ret, "--");
	add(ret, program);
	for (size_t i = 1; *argv && argv[i]; i++)
		add(ret, argv[i]);
	vec__push(&ret->all, NULL);
}
