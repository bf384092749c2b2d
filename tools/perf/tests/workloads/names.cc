// SPDX-License-Identifier: GPL-2.0
/* Functions with names that need demangling or escapes. main() calls each once. */
#define KEEP __attribute__((noinline))

namespace shapes
{
template <typename A, typename B> struct Pair {
	KEEP int operator<<(int by) const
	{
		__asm__ volatile("");
		return by;
	}
};
} // namespace shapes

void rust_legacy() __asm__("_ZN4core3fmt5write17h0123456789abcdefE");
void rust_v0() __asm__("_RNvNtCs1234_7mycrate6parser5parse");

KEEP void rust_legacy()
{
	__asm__ volatile("nop");
}

KEEP void rust_v0()
{
	__asm__ volatile("nop; nop");
}

/* The tests rename this one. */
extern "C" KEEP void hostile()
{
	__asm__ volatile("nop; nop; nop");
}

int main(int argc, char **)
{
	rust_legacy();
	rust_v0();
	hostile();
	return shapes::Pair<int, char>() << (argc - 1);
}
