// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/emulate/channel.h"
#include "arch/arm64/emulate/emulate.h"
#include "arch/arm64/hardware.h"
#include "cmd/cmd.h"
#include "util/perfdata/branch-filter.h"

#define PERIOD_MAX BIT(48)

enum {
	OPT_EMULATE = OPT_OWN,
	OPT_DEPTH,
	OPT_EXACT,
	OPT_SYSROOT,
	OPT_QEMU
};

static const struct cmd_option options[] = {
	{ 'o', "output", "FILE", "the recording (default: perf.data)" },
	{ 'j', "branch-filter", "FILTER", "as for perf record (default: any,u)" },
	{ 'c', "count", "PERIOD",
	  "cycles between samples; emulated, instructions (default: 10007)" },
	{ OPT_EMULATE, "emulate", NULL, "run an AArch64 program under QEMU, with a model of BRBE" },
	{},
};

static const struct cmd_option emulation_options[] = {
	{ OPT_DEPTH, "depth", "N", "records a sample: 8, 16, 32 (the default) or 64" },
	{ OPT_EXACT, "exact", NULL, "keep every branch, once" },
	{ OPT_SYSROOT, "sysroot", "DIR",
	  "where the program's libraries are (default: /usr/aarch64-linux-gnu)" },
	{ OPT_QEMU, "qemu", "PROGRAM", "the emulator (default: qemu-aarch64)" },
	{},
};

static struct brbe_err *on_hardware(struct invocation *inv, const struct hardware_opts *opts)
{
	for (const struct cmd_option *option = emulation_options; option->id; option++)
		if (invocation__value(inv, option->id))
			return brbe_err__usage("--%s needs --emulate", option->name);
	return hardware__record(opts, &inv->status);
}

static void say_result(const struct emulate_opts *opts, const struct emulate_result *result)
{
	cmd__say(
		NULL,
		"[ perf brbe record: %llu instructions emulated; wrote %llu branches in %llu samples to %s (%.1f MB) ]",
		result->nr_insns, result->totals.nr_entries, result->totals.nr_samples,
		opts->output, (double)result->totals.nr_bytes / 1e6);
	if (result->nr_unrecorded)
		cmd__say("warning", "%u threads were not recorded; the limit is %d at a time",
			 result->nr_unrecorded, CHANNEL_LANES);
	if (!result->totals.nr_samples)
		cmd__warn(
			"the run was too short for a sample; lower the period with -c, or use --exact");
}

static struct brbe_err *emulated(struct invocation *inv, const struct hardware_opts *common)
{
	struct emulate_opts opts = {
		.output = common->output,
		.qemu = invocation__value(inv, OPT_QEMU),
		.sysroot = invocation__value(inv, OPT_SYSROOT),
		.sampling = { common->filter, common->period,
			      .exact = invocation__value(inv, OPT_EXACT) },
		.command = common->command,
	};
	struct emulate_result result;
	u64 depth = 0;

	TRY(invocation__number(inv, OPT_DEPTH, "--depth", 8, BRBE_RECORDS_MAX, &depth));
	if (depth & (depth - 1))
		return brbe_err__usage("--depth takes 8, 16, 32 or 64, as BRBE does");
	if (opts.sampling.exact && opts.sampling.period)
		return brbe_err__usage("--exact has no period; leave out -c");
	if (!strcmp(opts.output, "-"))
		return brbe_err__usage("standard output is the program's; name a file with -o");
	opts.sampling.depth = depth;
	TRY(emulate__record(&opts, &result));
	say_result(&opts, &result);
	inv->status = result.status;
	return NULL;
}

static struct brbe_err *run(struct invocation *inv)
{
	struct hardware_opts opts = { .output = invocation__value(inv, 'o') ?: "perf.data",
				      .command = inv->args };

	TRY(branch_filter__parse(invocation__value(inv, 'j') ?: "any,u", &opts.filter));
	TRY(invocation__number(inv, 'c', "-c", 1, PERIOD_MAX, &opts.period));
	if (!*opts.command)
		return brbe_err__usage("give the command to record after --");
	return invocation__value(inv, OPT_EMULATE) ? emulated(inv, &opts) : on_hardware(inv, &opts);
}

const struct cmd cmd_record = {
	.name = "record",
	.summary = "Run a command and record its branches, with or without BRBE",
	.args = "-- COMMAND [ARG...]",
	.runs_command = true,
	.options = { options, emulation_options },
	.run = run,
};
