// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/emulate/setup.h"
#include "arch/arm64/probe.h"
#include "cmd/cmd.h"
#include "util/render/text.h"

static const char *outcome(int error)
{
	return error ? strerror(error) : "yes";
}

static void write_facts(struct out *out, const struct host_facts *facts)
{
	text__itemf(out, "machine", "%s%s, Linux %s", facts->machine,
		    facts->virtual_machine ? " (virtual)" : "", facts->release);
	text__item(out, "perf", facts->has_perf ? "installed" : "not installed");
	if (facts->paranoid != PARANOID_UNKNOWN)
		text__itemf(out, "access", "kernel.perf_event_paranoid is %d", facts->paranoid);
	text__itemf(out, "cycles", "%s%s", facts->cycles_error ? "no: " : "",
		    outcome(facts->cycles_error));
	text__itemf(out, "branches", "%s%s", facts->branches_error ? "no: " : "",
		    outcome(facts->branches_error));
	if (facts->depth)
		text__itemf(out, "depth", "%u records", facts->depth);
}

static struct brbe_err *run(struct invocation *inv)
{
	struct launcher launcher;
	struct brbe_err *no_qemu __cleanup(brbe_err__freep) = launcher__find_tools(&launcher, NULL);
	struct host_facts facts;
	struct verdict verdict;

	host_facts__probe(&facts);
	verdict = host_facts__judge(&facts);
	write_facts(inv->out, &facts);
	text__itemf(inv->out, "emulator", "%s%s", no_qemu ? "no: " : "",
		    no_qemu ? no_qemu->text : launcher.qemu);
	out__putc(inv->out, '\n');
	text__itemf(inv->out, "verdict", "%s: %s",
		    verdict.can_record ? "can record" : "cannot record", verdict.cause);
	text__item(inv->out, "remedy", verdict.remedy);
	inv->status = verdict.can_record ? EXIT_SUCCESS : EXIT_FAILURE;
	return NULL;
}

const struct cmd cmd_doctor = {
	.name = "doctor",
	.summary = "Say whether this machine can record branches, and what to change",
	.run = run,
};
