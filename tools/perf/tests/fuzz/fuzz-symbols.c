// SPDX-License-Identifier: GPL-2.0
/* The other sources of names: kallsyms, the map of a JIT compiler in process 1, and an APK. */
#include "tests/fuzz/harness.h"

static const struct fuzz_command commands[] = {
	{ &cmd_report, "--kallsyms kallsyms" },
	{ &cmd_script, "--kallsyms kallsyms -F brstacksym" },
	{ &cmd_history, "--kallsyms kallsyms" },
	{ &cmd_profile, "--kallsyms kallsyms --binary module.ko -o -" },
	{ &cmd_report, "--format json" },
	{ &cmd_script, "-F brstacksym" },
	{},
};

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz__write("kallsyms", data, size);
	fuzz__write("tmp/perf-1.map", data, size);
	fuzz__write("base.apk", data, size);
	fuzz__run(commands, data, size);
	return 0;
}
