// SPDX-License-Identifier: GPL-2.0
/* spin [ROUNDS]: is busy in the function that -DSPIN names, and in the vDSO. */
#include <stdlib.h>
#include <time.h>

#ifndef SPIN
#define SPIN spin
#endif

static __attribute__((noinline)) void SPIN(void)
{
	struct timespec now;

	for (volatile int i = 0; i < 20; i++)
		;
	clock_gettime(CLOCK_MONOTONIC, &now);
}

int main(int argc, char **argv)
{
	for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1L << 29; rounds; rounds--)
		SPIN();
	return 0;
}
