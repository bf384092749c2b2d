// SPDX-License-Identifier: GPL-2.0
/* The sections of a kernel module, and a static key. Compiled only: the tests make up its records.
 */
#define IN(name) __attribute__((section(name), noinline))

int elsewhere(int n);
int setup(int n);
int helper(int n);
int work(int n);

static volatile int sink;

IN(".init.text") int setup(int n)
{
	return work(n) + 1;
}

IN(".text.helper") int helper(int n)
{
	sink = n;
	return elsewhere(n);
}

int work(int n)
{
	/* The kernel can make a NOP of this branch. */
	__asm__ volatile("1: b 2f\n"
			 "2:\n"
			 ".pushsection __jump_table, \"aw\"\n"
			 ".long 1b - ., 2b - ., 0, 0\n"
			 ".popsection");
	return helper(n + 1);
}
