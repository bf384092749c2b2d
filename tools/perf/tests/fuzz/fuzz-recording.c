// SPDX-License-Identifier: GPL-2.0
/* A whole input file, through every view. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz__write("input", data, size);
	fuzz__run(fuzz_views, data, size);
	return 0;
}
