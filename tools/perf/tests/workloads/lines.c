// SPDX-License-Identifier: GPL-2.0
/* Lines that run a known number of times. The tests depend on their places. */
static volatile int sink;

static inline __attribute__((always_inline)) void inner(int i)
{
	if (i % 4 == 0)
		sink = 1;
}

static inline __attribute__((always_inline)) void middle(int i)
{
	inner(i);
}

static __attribute__((noinline)) void often(void)
{
	sink = 2;
}

static __attribute__((noinline)) void seldom(void)
{
	sink = 3;
}

static void (*volatile callees[])(void) = { seldom, often, often, often, often };

int main(int argc, char **argv)
{
	for (int i = 0; i < 1000; i++) {
		middle(i);
		callees[i % 5]();
		if (argc > 5)
			sink = (unsigned char)argv[1][0];
	}
	return 0;
}
