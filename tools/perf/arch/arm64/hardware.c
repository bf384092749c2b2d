// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/hardware.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arch/arm64/spe-pmus.h"
#include "util/base/child.h"
#include "util/base/growing.h"
#include "util/base/parse.h"
#include "util/base/path.h"
#include "util/perfdata/branch-filter.h"
#include "util/perfdata/format.h"

/* No SPE has a higher minimum interval. */
#define SPE_DEFAULT_PERIOD 4096
/* PMSIRR_EL1 holds bits 31:8 of the period. */
#define SPE_PERIOD_STEP 256
#define SPE_PERIOD_MAX 0xffffff00ULL
#define PATCHED_PERF_VERSION "6.12"
#define PATCHED_PERF "perf " PATCHED_PERF_VERSION " with the patches in kernel-patch/perf"

enum outcome {
	NOT_WRITTEN,
	UNFINISHED,
	FINISHED,
};

static void add_option(struct strlist *command, const char *option, const char *value)
{
	strlist__addf(command, "%s", option);
	strlist__addf(command, "%s", value);
}

static void add_period(struct strlist *command, u64 period)
{
	strlist__addf(command, "-c");
	strlist__addf(command, "%llu", period);
}

static void ask_for_branch_stacks(const struct hardware_opts *opts, struct strlist *command)
{
	/* The vendors' kernels give types and levels only on request. */
	char *filter __autofree = branch_filter__text(opts->filter | PERF_SAMPLE_BRANCH_TYPE_SAVE |
						      SAMPLE_BRANCH_PRIV_SAVE);

	add_option(command, "-j", filter);
	/* Otherwise samples that fall in the kernel would repeat the last user branches. */
	if ((opts->filter & SAMPLE_BRANCH_LEVELS) == PERF_SAMPLE_BRANCH_USER)
		add_option(command, "-e", "cycles:u");
	if (opts->period)
		add_period(command, opts->period);
}

/* One period for all, so that a record means as much on one kind of core as on another. */
static u64 spe_period(const struct hardware_opts *opts, const struct spe_pmus *pmus)
{
	u64 period = opts->period ?: SPE_DEFAULT_PERIOD, least = SPE_PERIOD_STEP;

	vec__for_each(pmu, &pmus->all)
		least = MAX(least, pmu->min_interval);
	period = MAX(ALIGN_DOWN(MIN(period, SPE_PERIOD_MAX), SPE_PERIOD_STEP), least);
	if (opts->period && period != opts->period)
		diag__warn(
			&opts->diag,
			"-c %llu becomes %llu: this machine's SPE takes multiples of %d from %llu to %llu",
			opts->period, period, SPE_PERIOD_STEP, least, SPE_PERIOD_MAX);
	return period;
}

/* An older perf opens every event, but gives buffers to the first PMU only, and says nothing. */
static void check_perf_version(const struct hardware_opts *opts, const struct spe_pmus *pmus)
{
	/* NOLINTNEXTLINE(bugprone-command-processor): the command is fixed. */
	FILE *pipe = popen("perf --version", "re");
	char version[64];

	if (!pipe)
		return;
	if (fscanf(pipe, "perf version %63[0-9.]", version) == 1 &&
	    strverscmp(version, PATCHED_PERF_VERSION) < 0)
		diag__warn(
			&opts->diag,
			"perf %s records on %s (CPUs %s) alone; for all %zu SPE PMUs use " PATCHED_PERF
			", or else keep the program there with 'taskset -c %s'",
			version, pmus->all.items->name, pmus->all.items->cpus, pmus->all.nr,
			pmus->all.items->cpus);
	pclose(pipe);
}

static struct brbe_err *ask_for_spe(const struct hardware_opts *opts, const struct spe_pmus *pmus,
				    struct strlist *command)
{
	if (!pmus->all.nr) {
		struct spe_absence why = spe_pmus__why_none();

		return brbe_err__new("%s; %s", why.cause, why.remedy);
	}
	if (pmus->all.nr > 1)
		check_perf_version(opts, pmus);
	vec__for_each(pmu, &pmus->all) {
		char *event __autofree =
			xasprintf("%s/%s/%s%s", pmu->name, pmu->terms,
				  opts->filter & PERF_SAMPLE_BRANCH_USER ? "u" : "",
				  opts->filter & PERF_SAMPLE_BRANCH_KERNEL ? "k" : "");

		add_option(command, "-e", event);
	}
	add_period(command, spe_period(opts, pmus));
	return NULL;
}

static volatile sig_atomic_t hung_up;

static void on_hangup(int signal __maybe_unused)
{
	hung_up = true;
}

/* SIGHUP would kill perf with its file unfinished. So perf ignores that, and gets SIGTERM. */
static struct brbe_err *run_to_end(char *const *argv, int *ret_status)
{
	const bool under_nohup = signal(SIGHUP, SIG_IGN) == SIG_IGN;
	pid_t pid;

	TRY(child__start(argv, &pid));
	signal(SIGHUP, under_nohup ? SIG_IGN : on_hangup);
	while (!child__ended(pid, NSEC_PER_SEC, ret_status))
		if (hung_up)
			hung_up = kill(pid, SIGTERM) != 0;
	return NULL;
}

static struct brbe_err *run_perf(const struct hardware_opts *opts, struct strlist *command,
				 const char *path, int *ret_status)
{
	add_option(command, "-o", path);
	strlist__addf(command, "--");
	for (char *const *word = opts->command; *word; word++)
		strlist__addf(command, "%s", *word);
	vec__push(&command->all, NULL);
	return run_to_end(command->all.items, ret_status);
}

/* perf gives its own failures and the program's the same way, so the file has to tell. */
static enum outcome outcome_of(const char *path)
{
	int fd __cleanup(closep) = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct file_header header;
	struct stat st;

	if (stat(path, &st) || (S_ISREG(st.st_mode) && !st.st_size))
		return NOT_WRITTEN;
	if (pread(fd, &header, sizeof(header), 0) != sizeof(header) || header.magic != PERF_MAGIC)
		return FINISHED;
	/* The data's size is the last thing that perf writes. */
	return header.data.size ? FINISHED : UNFINISHED;
}

/* perf would move a good recording aside before it knows whether it can make a new one. */
static struct brbe_err *record_to_file(const struct hardware_opts *opts, struct strlist *command,
				       size_t nr_spe_pmus, int *ret_status)
{
	struct growing file __cleanup(growing__exit) = {};
	enum outcome outcome;
	struct brbe_err *err;

	TRY(growing__begin(&file, opts->output, 0600));
	err = run_perf(opts, command, file.path, ret_status);
	outcome = outcome_of(file.path);
	if (outcome == FINISHED && !err)
		return growing__finish(&file);
	if (outcome == UNFINISHED)
		return brbe_err__new(
			"%s: perf record ended with status %d before it had finished the file; perf brbe reads what is there. %s",
			file.path, *ret_status,
			nr_spe_pmus > 1 ?
				"Stock perf stops at the first data from a second SPE PMU: use " PATCHED_PERF :
				"Check that the disk has room");
	growing__discard(&file);
	if (err || !*ret_status)
		return err;
	return brbe_err__new(
		"perf record failed; 'perf brbe doctor' says whether this machine can record branches, and --emulate works without %s",
		opts->spe ? "SPE" : "BRBE");
}

struct brbe_err *hardware__record(const struct hardware_opts *opts, int *ret_status)
{
	struct strlist command __cleanup(strlist__exit) = {};
	struct spe_pmus pmus __cleanup(spe_pmus__exit) = {};
	char *perf __autofree = path__find_program("perf");

	if (!perf)
		return brbe_err__new(
			"perf: not found; install linux-perf, or record with --emulate");
	add_option(&command, perf, "record");
	if (opts->spe) {
		spe_pmus__find(&pmus);
		TRY(ask_for_spe(opts, &pmus, &command));
	} else {
		ask_for_branch_stacks(opts, &command);
	}
	if (!strcmp(opts->output, "-"))
		return run_perf(opts, &command, opts->output, ret_status);
	return record_to_file(opts, &command, pmus.all.nr, ret_status);
}
