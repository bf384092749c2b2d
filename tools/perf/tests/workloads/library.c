// SPDX-License-Identifier: GPL-2.0
/* A shared library. -DINNER=name tells one build from another. */
#ifndef INNER
#define INNER inner
#endif

void entry(int calls);

static __attribute__((noinline)) void INNER(void)
{
	__asm__ volatile("");
}

void entry(int calls)
{
	for (int i = 0; i < calls; i++)
		INNER();
}
