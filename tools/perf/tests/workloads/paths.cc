// SPDX-License-Identifier: GPL-2.0
// A known sequence of calls: recursion, tail calls, longjmp and an exception.
#include <csetjmp>

#define FUNCTION extern "C" __attribute__((noinline))

static volatile int sink;
static std::jmp_buf back;

FUNCTION void leaf()
{
	sink = 1;
}

FUNCTION void recurse(int more)
{
	if (more)
		recurse(more - 1);
	else
		leaf();
	sink = 2;
}

FUNCTION void second_tail()
{
	sink = 3;
	leaf();
}

FUNCTION void first_tail()
{
	sink = 4;
	second_tail();
}

FUNCTION void jumper()
{
	if (sink)
		std::longjmp(back, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
}

FUNCTION void above_jumper()
{
	jumper();
	sink = 5;
}

// The jump lands in the outermost of three frames.
FUNCTION void nested(int more)
{
	if (more == 2) {
		if (setjmp(back)) { // NOLINT(modernize-avoid-setjmp-longjmp)
			leaf();
			sink = 9;
			return;
		}
	}
	if (more)
		nested(more - 1);
	else
		jumper();
	sink = 10;
}

FUNCTION void thrower()
{
	if (sink)
		throw 1;
}

FUNCTION void above_thrower()
{
	thrower();
	sink = 6;
}

static inline __attribute__((always_inline)) void folded_in()
{
	leaf(); // the inlined call
	sink = 7;
}

FUNCTION void often()
{
	folded_in();
}

int main(int argc, char **)
{
	recurse(argc + 1);
	first_tail();
	if (!setjmp(back)) // NOLINT(modernize-avoid-setjmp-longjmp)
		above_jumper();
	nested(argc + 1);
	try {
		above_thrower();
	} catch (int) {
		sink = 8;
	}
	for (int i = 0; i < 5 * argc; i++)
		often();
	return 0;
}
