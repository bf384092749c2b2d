/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This module chooses the options of 'perf record' that give branch stacks or SPE records on this
 * machine. It looks at the PMUs in sysfs, and warns through opts->diag of what they cannot do.
 */
#ifndef BRBE_ARM64_RECORD_PERF_ARGS_H
#define BRBE_ARM64_RECORD_PERF_ARGS_H

#include "util/base/err.h"
#include "util/base/str.h"

#define PATCHED_PERF_VERSION "6.12"
#define PATCHED_PERF                 \
	"perf " PATCHED_PERF_VERSION \
	" with the patches in kernel-patch/perf (mainline-perf for 7.3)"

struct record_opts {
	const char *output;
	int pipe; /* if it is not 0, the recording goes here in pipe mode, and output only names it
		   */
	u64 filter;	       /* attr.branch_sample_type; SPE takes its levels */
	struct strlist events; /* as perf names them; none for the default */
	u64 period, frequency; /* both 0 for the default */
	bool spe;
	bool call_chains;
	bool quiet;
	u64 compression;	  /* zstd's level, or 0 */
	struct strlist passed_on; /* further words for perf record */
	char *const *command;	  /* it is empty if perf runs until a signal */
	struct diag diag;
};

void record_opts__exit(struct record_opts *opts);

/* Appends all options but the output. It fails if SPE is wanted and cannot be used. */
struct brbe_err *perf_args__build(const struct record_opts *opts, struct strlist *command,
				  size_t *ret_nr_spe_pmus);

#endif
