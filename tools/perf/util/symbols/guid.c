// SPDX-License-Identifier: GPL-2.0
#include "util/symbols/guid.h"

#include <math.h>
#include <pthread.h>

#define BLOCK 64

static u32 sines[BLOCK];

static void fill_sines(void)
{
	for (int i = 0; i < BLOCK; i++)
		sines[i] = (u32)ldexp(fabs(sin(i + 1)), 32);
}

static void digest(u32 state[4], const u8 *block)
{
	static const struct {
		u8 first, stride, turns[4];
	} rounds[] = {
		{ 0, 1, { 7, 12, 17, 22 } },
		{ 1, 5, { 5, 9, 14, 20 } },
		{ 5, 3, { 4, 11, 16, 23 } },
		{ 0, 7, { 6, 10, 15, 21 } },
	};
	u32 a = state[0], b = state[1], c = state[2], d = state[3];

	for (size_t i = 0; i < BLOCK; i++) {
		const u32 mixes[] = { (b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d,
				      c ^ (b | ~d) };
		size_t round = i / 16, word = (rounds[round].first + i * rounds[round].stride) % 16;
		u32 sum = a + mixes[round] + sines[i] + load_u32(block + 4 * word);
		u8 turn = rounds[round].turns[i % 4];

		a = d;
		d = c;
		c = b;
		b += sum << turn | sum >> (32 - turn);
	}
	state[0] += a;
	state[1] += b;
	state[2] += c;
	state[3] += d;
}

u64 guid__of(const char *name, size_t len)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	u32 state[] = { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476 };
	size_t whole = ALIGN_DOWN(len, BLOCK), padded = ALIGN_UP(len - whole + 9, BLOCK);
	u8 tail[2 * BLOCK] = {};
	u64 bits = len * 8;

	pthread_once(&once, fill_sines);
	for (size_t at = 0; at < whole; at += BLOCK)
		digest(state, (const u8 *)name + at);
	memcpy(tail, name + whole, len - whole);
	tail[len - whole] = 0x80;
	memcpy(tail + padded - sizeof(bits), &bits, sizeof(bits));
	for (size_t at = 0; at < padded; at += BLOCK)
		digest(state, tail + at);
	return state[0] | (u64)state[1] << 32;
}
