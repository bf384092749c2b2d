// SPDX-License-Identifier: GPL-2.0
#include "util/render/report-view.h"

#include "util/base/path.h"
#include "util/render/json.h"
#include "util/render/notes.h"
#include "util/render/sheet-view.h"
#include "util/render/table.h"
#include "util/render/text.h"

static size_t rows_shown(const struct report *report, size_t limit)
{
	return limit ? MIN(limit, report->rows.nr) : report->rows.nr;
}

static void add_value(struct table *table, const struct field *field, struct value value,
		      bool terminal)
{
	if (!value.known)
		table__cell(table, strstr(field->name, "_from") || strstr(field->name, "_to") ?
					   "[unknown]" :
					   "-");
	else if (field->format == FIELD_ADDRESS)
		table__cellf(table, "0x%llx", value.number);
	else if (field->format == FIELD_BOOL)
		table__cell(table, value.number ? "yes" : "no");
	else if (field->format == FIELD_NUMBER)
		table__cellf(table, field->typed ? "0x%02llx" : "%llu", value.number);
	else if (terminal && str__starts_with(field->name, "dso"))
		table__cell(table, path__base(value.text));
	else
		table__cell(table, value.text);
}

static void add_row(struct table *table, const struct report *report, struct report_row row,
		    bool terminal)
{
	const u64 *sums = row.sums, *totals = report->totals;

	table__cellf(table, "%.2f%%", percent(sums[MEASURE_COUNT], totals[MEASURE_COUNT]));
	table__cellf(table, "%llu", sums[MEASURE_COUNT]);
	if (report->order == MEASURE_WEIGHT)
		table__cellf(table, "%llu", weight__round(sums[MEASURE_WEIGHT]));
	table__cellf(table, "%.1f%%", percent(sums[MEASURE_MISPREDICTED], sums[MEASURE_COUNT]));
	if (totals[MEASURE_CYCLES])
		table__cellf(table, "%.1f",
			     (double)sums[MEASURE_CYCLES] / (double)sums[MEASURE_COUNT]);
	for (size_t i = 0; i < report->nr_keys; i++)
		add_value(table, report->keys[i], row.values[i], terminal);
}

static void write_totals(const struct report *report, struct out *out)
{
	u64 count = report->totals[MEASURE_COUNT], not_taken = report->nr_not_taken;

	if (!not_taken)
		out__printf(out, "# %llu branches in %llu samples\n", count, report->nr_samples);
	else if (report__has_key(report, "taken"))
		out__printf(out, "# %llu branches taken and %llu not, in %llu samples\n",
			    count - not_taken, not_taken, report->nr_samples);
	else
		out__printf(
			out,
			"# %llu taken branches in %llu samples; the key 'taken' adds %llu that were not\n",
			count, report->nr_samples, not_taken);
}

void report__write_text(const struct report *report, const struct session *session, size_t limit,
			struct out *out)
{
	struct table table __cleanup(table__exit) = {};
	size_t shown = rows_shown(report, limit);
	bool terminal = text__columns(out->fd);

	write_totals(report, out);
	notes__write(session, out);
	table__column(&table, "share", COLUMN_NUMBER);
	table__column(&table, "count", COLUMN_NUMBER);
	if (report->order == MEASURE_WEIGHT)
		table__column(&table, "weight", COLUMN_NUMBER);
	table__column(&table, "missed", COLUMN_NUMBER);
	if (report->totals[MEASURE_CYCLES])
		table__column(&table,
			      report->nr_latencies == report->totals[MEASURE_COUNT] ? "latency" :
										      "cycles",
			      COLUMN_NUMBER);
	for (size_t i = 0; i < report->nr_keys; i++)
		table__column(&table, report->keys[i]->name,
			      report->keys[i]->format == FIELD_TEXT ? COLUMN_TEXT : COLUMN_FIXED);
	for (size_t i = 0; i < shown; i++)
		add_row(&table, report, report__row(report, i), terminal);
	table__write(&table, out);
	if (shown < report->rows.nr)
		out__printf(out, "# %zu more rows; --limit 0 shows all\n", report->rows.nr - shown);
}

void report__write_json(const struct report *report, const struct session *session, size_t limit,
			struct out *out)
{
	for (size_t i = 0; i < rows_shown(report, limit) && !out->error; i++) {
		struct report_row row = report__row(report, i);
		struct json json = json__begin(out);

		for (size_t k = 0; k < report->nr_keys; k++)
			json__field(&json, report->keys[k], row.values[k]);
		json__number(&json, "count", row.sums[MEASURE_COUNT]);
		json__weight(&json, "weight", row.sums[MEASURE_WEIGHT]);
		json__number(&json, "cycles", row.sums[MEASURE_CYCLES]);
		json__number(&json, "mispredicted", row.sums[MEASURE_MISPREDICTED]);
		if (*row.nr_latencies)
			json__bool(&json, LATENCY_MARK, true);
		json__bool(&json, "emulated", session->emulated);
		json__end(&json);
	}
}

void report__write_csv(const struct report *report, const struct session *session, size_t limit,
		       struct out *out)
{
	struct sheet sheet __cleanup(sheet__exit) = {};

	for (size_t k = 0; k < report->nr_keys; k++)
		sheet__add_field(&sheet, report->keys[k]);
	for (size_t m = 0; m < NR_MEASURES; m++)
		vec__push(&sheet.columns,
			  (struct sheet_column){ .name = measure_names[m],
						 .kind = m == MEASURE_WEIGHT ? CELL_REAL :
									       CELL_COUNT });
	if (report->nr_latencies)
		vec__push(&sheet.columns,
			  (struct sheet_column){ .name = LATENCY_MARK, .kind = CELL_BOOL });
	for (size_t i = 0; i < rows_shown(report, limit); i++) {
		struct report_row row = report__row(report, i);

		for (size_t k = 0; k < report->nr_keys; k++)
			vec__push(&sheet.cells, cell__value(row.values[k]));
		for (size_t m = 0; m < NR_MEASURES; m++)
			vec__push(&sheet.cells,
				  m == MEASURE_WEIGHT ?
					  cell__ratio((double)row.sums[m], WEIGHT_ONE) :
					  cell__number(row.sums[m]));
		if (report->nr_latencies)
			vec__push(&sheet.cells, cell__number(*row.nr_latencies != 0));
	}
	sheet__write(&sheet, &(struct sheet_opts){ SHEET_CSV, 0, session->emulated }, out);
}
