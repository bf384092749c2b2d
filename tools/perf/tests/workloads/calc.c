// SPDX-License-Identifier: GPL-2.0
/* The demo's program: it makes up formulas, compiles each to bytecode, and evaluates it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_MAX 4096
#define CODE_MAX 2048
#define STACK_MAX 128
#define NR_SLOTS 64

enum opcode {
	OP_NUMBER,
	OP_LOAD,
	OP_ADD,
	OP_SUB,
	OP_MUL,
	OP_DIV,
	OP_NEGATE,
	OP_END
};

struct op {
	enum opcode code;
	uint64_t operand;
};

struct compiler {
	const char *at;
	struct op code[CODE_MAX];
	size_t nr;
};

static const char *const names[] = { "rate", "width", "height", "count", "x", "y", "offset" };
static uint64_t slots[NR_SLOTS];
static uint64_t seed = 1;

static void fail(const char *what)
{
	fprintf(stderr, "calc: %s\n", what);
	exit(1);
}

static unsigned int roll(unsigned int sides)
{
	seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
	return (seed >> 33) % sides;
}

static char *make_up(char *out, int depth)
{
	unsigned int choice = roll(100);

	if (depth && choice < 80) {
		if (choice < 2)
			*out++ = '-';
		*out++ = '(';
		out = make_up(out, depth - 1);
		*out++ = ' ';
		*out++ = "++++++--**/"[roll(11)];
		out = make_up(out, depth - 1);
		*out++ = ')';
	} else if (choice % 4) {
		for (const char *name = names[roll(sizeof(names) / sizeof(*names))]; *name;)
			*out++ = *name++;
	} else {
		for (unsigned int digits = 1 + roll(4); digits; digits--)
			*out++ = (char)('1' + roll(9));
	}
	return out;
}

static void emit(struct compiler *c, enum opcode code, uint64_t operand)
{
	if (c->nr == CODE_MAX)
		fail("the formula is too long");
	c->code[c->nr++] = (struct op){ code, operand };
}

static char peek(struct compiler *c)
{
	while (*c->at == ' ' || *c->at == '\t')
		c->at++;
	return *c->at;
}

static void compile_sum(struct compiler *c);

static void compile_atom(struct compiler *c)
{
	char first = peek(c);
	uint64_t value = 0;

	if (first == '-') {
		c->at++;
		compile_atom(c);
		emit(c, OP_NEGATE, 0);
	} else if (first >= '0' && first <= '9') {
		while (*c->at >= '0' && *c->at <= '9')
			value = value * 10 + (*c->at++ - '0');
		emit(c, OP_NUMBER, value);
	} else if (first >= 'a' && first <= 'z') {
		while (*c->at >= 'a' && *c->at <= 'z')
			value = value * 31 + *c->at++;
		emit(c, OP_LOAD, value % NR_SLOTS);
	} else if (first == '(') {
		c->at++;
		compile_sum(c);
		if (peek(c) != ')')
			fail("a bracket is not closed");
		c->at++;
	} else {
		fail("a value is missing");
	}
}

static void compile_product(struct compiler *c)
{
	compile_atom(c);
	while (peek(c) == '*' || peek(c) == '/') {
		enum opcode code = *c->at++ == '*' ? OP_MUL : OP_DIV;

		compile_atom(c);
		emit(c, code, 0);
	}
}

static void compile_sum(struct compiler *c)
{
	compile_product(c);
	while (peek(c) == '+' || peek(c) == '-') {
		enum opcode code = *c->at++ == '+' ? OP_ADD : OP_SUB;

		compile_product(c);
		emit(c, code, 0);
	}
}

static uint64_t apply(enum opcode code, uint64_t left, uint64_t right)
{
	if (code == OP_DIV)
		return right ? left / right : 0;
	if (code == OP_MUL)
		return left * right;
	return code == OP_SUB ? left - right : left + right;
}

static uint64_t evaluate(const struct op *op)
{
	uint64_t stack[STACK_MAX], top = 0;
	size_t depth = 0;

	for (; op->code != OP_END; op++) {
		if (op->code == OP_NEGATE) {
			top = -top;
		} else if (op->code == OP_NUMBER || op->code == OP_LOAD) {
			if (depth == STACK_MAX)
				fail("the formula is too deep");
			stack[depth++] = top;
			top = op->code == OP_LOAD ? slots[op->operand] : op->operand;
		} else {
			if (!depth)
				fail("an operand is missing");
			top = apply(op->code, stack[--depth], top);
		}
	}
	return top;
}

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 20000;
	static struct compiler compiler;
	char text[TEXT_MAX] = "";
	uint64_t sum = 0;

	for (long round = 0; round < rounds; round++) {
		*make_up(text, 6) = '\0';
		compiler.at = text;
		compiler.nr = 0;
		compile_sum(&compiler);
		emit(&compiler, OP_END, 0);
		for (int i = 0; i < 4; i++) {
			slots[roll(NR_SLOTS)] = sum;
			sum = sum * 33 + evaluate(compiler.code);
		}
	}
	printf("%ld formulas, checksum %016llx\n", rounds, (unsigned long long)sum);
	return 0;
}
