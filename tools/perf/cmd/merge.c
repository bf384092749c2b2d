// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "cmd/reading.h"
#include "util/base/outfile.h"
#include "util/base/path.h"
#include "util/flow/aggregate-file.h"
#include "util/flow/gather.h"
#include "util/perfdata/intake.h"

static struct brbe_err *list_inputs(const struct invocation *inv, struct roster *roster)
{
	bool named = *inv->args;

	for (char **arg = inv->args; *arg; arg++)
		TRY(roster__add(roster, *arg, 1));
	invocation__for_each(option, inv) {
		if (option->id == 'i')
			TRY(roster__add(roster, option->value, 1));
		if (option->id == 'w')
			TRY(roster__add_weighted(roster, option->value));
		named |= option->id == 'i' || option->id == 'w';
	}
	if (!named && !isatty(STDIN_FILENO))
		TRY(roster__add_list(roster, 1));
	if (roster->all.nr)
		return NULL;
	if (named)
		return brbe_err__new("there is no file to merge in what was named");
	return brbe_err__usage("name the inputs, or list them on standard input");
}

/* 'merge -o *.data' must not cost the first recording. */
static struct brbe_err *check_output(const char *path)
{
	FILE *file __cleanup(fclosep) = path__is_file(path) ? fopen(path, "re") : NULL;
	char head[sizeof(AGGREGATE_MAGIC)] = "";

	if (!file || !fread(head, 1, sizeof(head) - 1, file) || !strcmp(head, AGGREGATE_MAGIC) ||
	    str__ends_with(path, ".brbe"))
		return NULL;
	return brbe_err__usage(
		"%s: exists, and is no aggregate; remove it, or give -o another name", path);
}

static const char *plural(u64 nr)
{
	return nr == 1 ? "" : "s";
}

static void say_result(const char *output, const struct aggregate *sum, size_t nr_inputs,
		       size_t nr_skipped)
{
	u64 nr_recordings = facts__number(&sum->facts, FACT_RECORDINGS);

	if (nr_skipped)
		cmd__say("warning", "%zu of %zu inputs %s skipped", nr_skipped, nr_inputs,
			 nr_skipped == 1 ? "was" : "were");
	if (strcmp(output, "-") != 0)
		cmd__say(NULL, "%s: %zu edge%s of %llu recording%s", output, sum->edges.nr,
			 plural(sum->edges.nr), nr_recordings, plural(nr_recordings));
}

static struct brbe_err *run(struct invocation *inv)
{
	const char *output = invocation__value(inv, 'o');
	struct roster roster __cleanup(roster__exit) = { .output = output };
	struct reading reading __cleanup(reading__exit) = {};
	struct merger merger __cleanup(merger__exit) = {};
	struct aggregate sum __cleanup(aggregate__exit) = {};
	struct outfile *file __cleanup(outfile__freep) = NULL;
	size_t nr_skipped;

	if (!output)
		return brbe_err__usage("name the output with -o");
	if (!strcmp(output, "-") && isatty(STDOUT_FILENO))
		return brbe_err__usage("an aggregate is not text; name a file with -o");
	TRY(reading__init(&reading, inv));
	TRY(list_inputs(inv, &roster));
	TRY(check_output(output));
	TRY(outfile__open(output, &file));
	merger__init(&merger, &reading.opts.filter);
	TRY(merger__gather(&merger, &roster, &reading.opts, &nr_skipped));
	merger__finish(&merger, &sum);
	TRY(aggregate__write(&sum, file->out));
	TRY(outfile__commit(file));
	say_result(output, &sum, roster.all.nr, nr_skipped);
	return NULL;
}

static const struct cmd_option options[] = {
	{ 'o', "output", "FILE", "the aggregate, a .brbe file; - is standard output" },
	{ 'i', "input", "FILE", "an input, as an argument is" },
	{ 'w', "weight", "N,FILE", "an input that counts N times" },
	{ OPT_STRICT, "strict", NULL, "fail on a damaged input, in place of skipping it" },
	{ OPT_BINARY, "binary", "ELF", "the program, for perf script's text without mappings" },
	SCOPE_OPTIONS,
	JOBS_OPTION,
	{},
};

const struct cmd cmd_merge = {
	.name = "merge",
	.summary = "Add recordings and aggregates up into one small file",
	.args = "[INPUT...]",
	.options = { options, kernel_options },
	.run = run,
};
