// SPDX-License-Identifier: GPL-2.0
/* One function with many kinds of instruction. It is disassembled, and never run. */
#define N 256
#define EACH(statement)             \
	for (int i = 0; i < n; i++) \
	statement

signed char bytes[N];
short halves[N];
int words[N], n;
unsigned long long longs[N];
float floats[N];
double doubles[N];
long double wide;
volatile short half;

void _start(void)
{
	EACH(bytes[i] = bytes[i] > 3 ? bytes[i] << 2 : (signed char)halves[i]);
	EACH(halves[i] = (short)(halves[i] * 1000 + bytes[i]));
	EACH(words[i] += words[halves[i] & 63] / 7);
	EACH(longs[i] = (longs[i] << 13 | longs[i] >> 51) ^ 0x123456789abcdefULL);
	EACH(floats[i] = floats[i] * floats[n - i] + (float)words[i]);
	EACH(doubles[0] += doubles[i] < 0 ? floats[i] : doubles[i] / 3);
	EACH(wide = wide * words[i] + __builtin_popcount(words[i]));
	half = 0x1234;
	if ((half & 0x101) && (words[n] & 0x10001) && n != 100000)
		__atomic_fetch_add(&words[1], 1000, __ATOMIC_SEQ_CST);
}
