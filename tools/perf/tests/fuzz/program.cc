// SPDX-License-Identifier: GPL-2.0
/* A little of everything that DWARF can describe, in few bytes. It is never run. */
extern "C" int elsewhere(int n) __attribute__((weak));

namespace shapes
{
struct counter {
	volatile int value;

	__attribute__((always_inline)) void add(int n)
	{
		if (n % 4 == 0)
			value = n;
	}
};

template <typename T> __attribute__((always_inline)) inline void twice(T &to, int n)
{
	to.add(n);
	to.add(n + 1);
}

static counter total;

__attribute__((noinline, cold)) static void rare(int n)
{
	twice(total, n);
}
} // namespace shapes

static void (*volatile handler)(int) = shapes::rare;

extern "C" __attribute__((noinline)) int work(int n)
{
	for (int i = 0; i < n; i++) {
		for (int j = 0; j < shapes::total.value; j++)
			shapes::twice(shapes::total, j);
		if (i == 77)
			shapes::rare(n);
		handler(i);
	}
	return elsewhere(n);
}

int main(int argc, char **)
{
	return work(argc) + 1;
}
