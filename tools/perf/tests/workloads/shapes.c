// SPDX-License-Identifier: GPL-2.0
/* Loops and indirect calls with counts that are known by construction. */
#define FUNCTION __attribute__((noinline))

static volatile int sink;
static volatile int rounds = 100, outer = 5, inner = 7;

FUNCTION static void usual(void)
{
	sink = 1;
}

FUNCTION static void rare(void)
{
	sink = 2;
}

static void (*volatile handlers[])(void) = { usual, rare };

FUNCTION static void nest(int rows, int columns)
{
	for (int i = 0; i < rows; i++)		  /* the outer loop */
		for (int j = 0; j < columns; j++) /* the inner loop */
			sink = j;
}

FUNCTION static void dispatch(int i)
{
	handlers[i % 10 == 0](); /* nine to one */
	handlers[i % 2]();	 /* even */
	sink = 3;
}

int main(int argc, char **argv)
{
	(void)argv;
	for (int i = 0, end = rounds; i < end; i++) {
		nest(outer, inner * argc);
		dispatch(i);
	}
	return 0;
}
