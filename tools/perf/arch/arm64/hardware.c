// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/hardware.h"

#include <sys/stat.h>

#include "util/base/child.h"
#include "util/base/parse.h"
#include "util/base/path.h"
#include "util/perfdata/branch-filter.h"
#include "util/perfdata/format.h"

static void build_command(const struct hardware_opts *opts, const char *perf, struct strlist *ret)
{
	/* The vendors' kernels give types and levels only on request. */
	char *filter = branch_filter__text(opts->filter | PERF_SAMPLE_BRANCH_TYPE_SAVE |
					   SAMPLE_BRANCH_PRIV_SAVE);

	vec__push(&ret->all, xstrdup(perf));
	strlist__split(ret, "record,-j");
	vec__push(&ret->all, filter);
	/* Otherwise samples that fall in the kernel would repeat the last user branches. */
	if ((opts->filter & SAMPLE_BRANCH_LEVELS) == PERF_SAMPLE_BRANCH_USER)
		strlist__split(ret, "-e,cycles:u");
	if (opts->period) {
		vec__push(&ret->all, xstrdup("-c"));
		vec__push(&ret->all, xasprintf("%llu", opts->period));
	}
	vec__push(&ret->all, xstrdup("-o"));
	vec__push(&ret->all, xstrdup(opts->output));
	vec__push(&ret->all, xstrdup("--"));
	for (char *const *word = opts->command; *word; word++)
		vec__push(&ret->all, xstrdup(*word));
	vec__push(&ret->all, NULL);
}

/* perf gives its own failures and the program's the same way, so the file has to tell. */
static bool was_written(const char *path, const struct stat *before)
{
	struct stat after;

	return !strcmp(path, "-") ||
	       (!stat(path, &after) && (!S_ISREG(after.st_mode) ||
					(after.st_size && memcmp(&after.st_mtim, &before->st_mtim,
								 sizeof(after.st_mtim)) != 0)));
}

struct brbe_err *hardware__record(const struct hardware_opts *opts, int *ret_status)
{
	struct strlist command __cleanup(strlist__exit) = {};
	char *perf __autofree = path__find_program("perf");
	struct stat before = {};
	pid_t pid;

	if (!perf)
		return brbe_err__new(
			"perf: not found; install linux-perf, or record with --emulate");
	build_command(opts, perf, &command);
	stat(opts->output, &before);
	TRY(child__start(command.all.items, &pid));
	while (!child__ended(pid, NSEC_PER_SEC, ret_status))
		continue;
	if (*ret_status && !was_written(opts->output, &before))
		return brbe_err__new(
			"perf record failed; 'perf brbe doctor' says whether this machine can record branches, and --emulate works without BRBE");
	return NULL;
}
