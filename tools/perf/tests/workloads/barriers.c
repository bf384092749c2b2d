// SPDX-License-Identifier: GPL-2.0
/* ISBs at the start, in the middle and at the end of blocks, and a B.AL. It needs no C library. */
#define isb() __asm__ volatile("isb")

volatile int sink;

__attribute__((noinline)) void relax(void)
{
	isb();
}

__attribute__((noinline)) void spin(int turns)
{
	do {
		isb();
		if (turns % 4 == 0) {
			sink = turns;
			isb();
		}
		relax();
	} while (--turns);
	__asm__ volatile("b.al 1f; nop; 1:");
}

#ifndef ROUNDS
#define ROUNDS 10
#endif

void _start(void)
{
	for (int i = 0; i < ROUNDS; i++)
		spin(20);
	__asm__ volatile("mov x0, #0; mov x8, #93; svc #0");
	__builtin_unreachable();
}
