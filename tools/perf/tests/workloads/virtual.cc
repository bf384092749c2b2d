// SPDX-License-Identifier: GPL-2.0
/* Templates and virtual calls: 3000 to Square::area(), and 1000 to Scaled<3>::area(). */
#define KEEP __attribute__((noinline))

namespace
{
struct Shape {
	virtual int area(int side) const = 0;
};

struct Square : Shape {
	KEEP int area(int side) const override
	{
		return side * side;
	}
};

template <int Factor> struct Scaled : Shape {
	KEEP int area(int side) const override
	{
		return side * Factor;
	}
};

const Square square;
const Scaled<3> scaled;
const Shape *volatile shapes[] = { &scaled, &square, &square, &square };

template <typename T> inline __attribute__((always_inline)) T measure(T i)
{
	return shapes[i % 4]->area(i % 7);
}
} // namespace

int main(int argc, char **)
{
	int sum = 0;

	for (int i = 0; i < 4000 * argc; i++)
		sum += measure(i);
	return sum != 47962;
}
