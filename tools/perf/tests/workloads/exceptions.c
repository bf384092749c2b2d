// SPDX-License-Identifier: GPL-2.0
/* Goes into the kernel and back, by a system call and by a page fault, and sometimes sleeps. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile int sink;

static __attribute__((noinline)) void make_call(void)
{
	sink = getppid();
}

static __attribute__((noinline)) void touch_page(const volatile unsigned char *page)
{
	sink = *page;
}

static __attribute__((noinline)) void compute(int rounds)
{
	for (int i = 0; i < rounds; i++)
		sink = i;
}

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? strtol(argv[1], NULL, 0) : 1000, page = getpagesize();
	unsigned char *pages =
		mmap(NULL, rounds * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		return 1;
	for (int i = 0; i < rounds; i++) {
		make_call();
		touch_page(pages + i * page);
		/* Rounds of one length could keep step with the sampling period. */
		compute(i * 613 % 2003);
		if (i % 100 == 0)
			usleep(100);
	}
	return 0;
}
