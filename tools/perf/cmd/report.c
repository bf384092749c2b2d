// SPDX-License-Identifier: GPL-2.0
#include "cmd/reading.h"
#include "util/flow/count.h"
#include "util/render/report-view.h"
#include "util/render/text.h"

#define TERMINAL_ROWS 30

enum {
	OPT_LIMIT = OPT_OWN
};

static struct brbe_err *run(struct invocation *inv)
{
	struct reading reading __cleanup(reading__exit) = {};
	struct report report __cleanup(report__exit) = {};
	struct edges edges __cleanup(edges__exit) = {};
	bool json;
	u64 limit;

	TRY(invocation__wants_json(inv, &json));
	limit = !json && text__columns(inv->out->fd) ? TERMINAL_ROWS : 0;
	TRY(invocation__number(inv, OPT_LIMIT, "--limit", 0, UINT32_MAX, &limit));
	TRY(report__init(&report, invocation__value(inv, 's')));
	TRY(reading__init(&reading, inv));
	edges__init(&edges, report__details(&report));
	TRY(edges__count_all(&edges, reading.session));
	report__fill(&report, &edges, reading.session);
	if (json)
		report__write_json(&report, reading.session, limit, inv->out);
	else
		report__write_text(&report, reading.session, limit, inv->out);
	TRY(reading__finish(&reading, inv->out));
	if (!report.rows.nr)
		cmd__warn("no branch passes the filters; 'perf brbe info' shows what was recorded");
	return NULL;
}

static const struct cmd_option options[] = {
	{ 's', "sort", "KEYS",
	  "fields to group by (default: symbol_from,symbol_to,type); add weight, cycles or mispredicted to order by that" },
	{ OPT_LIMIT, "limit", "N", "rows to show; 0 is all (default: 30 on a terminal, else all)" },
	FORMAT_OPTION,
	{},
};

const struct cmd cmd_report = {
	.name = "report",
	.summary = "List the hot edges, hottest first",
	.options = { options, reading_options, kernel_options },
	.run = run,
};
