/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every kind of branch, a known number of times, without a C library.
 *
 * A round has 17 instructions in _start and its callees. There are 1000 rounds, 1 instruction
 * before them, and 3 after: 17004 in all.
 */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

	.text
FUNCTION(_start)
	mov	x19, #1000
1:	bl	direct		/* CALL */
	adr	x1, indirect
	blr	x1		/* IND_CALL */
	mov	x8, #173	/* getppid */
	svc	#0
	cbz	x19, 2f		/* never taken */
	b	3f		/* UNCOND, to the next instruction */
3:	subs	x19, x19, #1
	b.ne	1b		/* COND, 999 times */
2:	mov	x0, #7
	mov	x8, #93		/* exit */
	svc	#0
END(_start)

FUNCTION(direct)
	nop
	b	tail		/* UNCOND */
END(direct)

FUNCTION(indirect)
	adr	x2, tail
	br	x2		/* IND */
END(indirect)

FUNCTION(tail)
	nop
	ret			/* RET, twice a round */
END(tail)
