/* SPDX-License-Identifier: GPL-2.0 */
/* Start-up at EL3, the way to a lower level and back, and the code that runs there. */

.macro label name
	.globl \name
\name:
.endm

	.section .text.startup, "ax"
label _start
	adr	x0, stack_top
	mov	sp, x0
	adr	x0, el3_vectors
	msr	vbar_el3, x0
	adr	x0, vectors
	msr	vbar_el2, x0
	msr	vbar_el1, x0
	bl	run_tests
	/* Semihosting: SYS_EXIT */
	adr	x1, exit_block
	mov	x0, #0x18
	hlt	#0xf000

/* enter(code, spsr, x0): returns ESR_EL3 once an exception reaches EL3. It keeps x19 to x29. */
label enter
	str	x30, [sp, #-16]!
	msr	elr_el3, x0
	msr	spsr_el3, x1
	mov	x0, x2
	eret

	.balign	2048
el3_vectors:
	.rept	16
	.balign	128
	ldr	x30, [sp], #16
	mrs	x0, esr_el3
	ret
	.endr

/* Any exception at EL1 or EL2 ends the run. */
	.balign	2048
label vectors
	.rept	16
	.balign	128
	smc	#0
	.endr

/* One branch of each type, after a condition that is not taken. */
label six_types
	adr	x1, at_br + 8
	adr	x2, at_ret
	cbnz	xzr, .
label at_b
	b	. + 8
	nop
label at_br
	br	x1
	nop
label at_bl
	bl	. + 8
	nop
label at_blr
	blr	x2
label at_cond
	tbz	xzr, #0, at_end
label at_ret
	ret
label at_end
	svc	#0

label ladder
	.rept	100
	b	. + 8
	nop
	.endr
label ladder_end
	svc	#0

/* A branch, x0 rounds of two instructions, and a call. */
label countdown
	b	. + 4
1:	subs	x0, x0, #1
	b.ne	1b
	bl	. + 4
	svc	#0

label always
	b.al	. + 4
	svc	#0
label jump
	br	x0
label do_svc
	svc	#0
label do_hvc
	hvc	#0
label do_udf
	udf	#0
label do_brk
	brk	#0
label do_load
	ldxr	x0, [x0]
	svc	#0
label do_eret
	eret

label do_isb
	isb
	svc	#0

/* Three calls deep, and back. */
label nested
	bl	1f
	svc	#0
1:	mov	x1, x30
	bl	2f
	ret	x1
2:	mov	x2, x30
	bl	3f
	ret	x2
3:	ret

/* These write x0 to BRBFCR_EL1. */
label write_then_branch
	msr	s2_1_c9_c0_1, x0
	b	. + 4
	svc	#0
label write_sync_branch
	msr	s2_1_c9_c0_1, x0
	isb
	b	. + 4
	svc	#0

/* Leaves BRBINF0_EL1 in TPIDR_EL1. */
label invalidate_then_read
	sys	#1, c7, c2, #4
	mrs	x0, s2_1_c8_c0_0
	msr	tpidr_el1, x0
	svc	#0

/* Each makes one access and then a system call. Keep in step with enum access. */
.macro access instruction:vararg
	\instruction
	svc	#0
.endm
label accesses
	access	mrs x0, s2_1_c9_c2_0
	access	mrs x0, s2_1_c9_c0_0
	access	msr s2_1_c9_c0_0, x0
	access	msr s2_1_c9_c0_1, x0
	access	mrs x0, s2_1_c8_c15_6
	access	msr s2_1_c9_c1_1, x0
	access	sys #1, c7, c2, #4
	access	sys #1, c7, c2, #5
	access	msr s2_5_c9_c0_0, x0

/* Fills x0 with BRBINF, BRBSRC and BRBTGT of the bank's 32 records. */
label read_bank
.macro read_record crm, inf, src, tgt
	mrs	x1, s2_1_c8_c\crm\()_\inf
	mrs	x2, s2_1_c8_c\crm\()_\src
	mrs	x3, s2_1_c8_c\crm\()_\tgt
	stp	x1, x2, [x0], #16
	str	x3, [x0], #8
.endm
	.irp	crm, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	read_record \crm, 0, 1, 2
	.endr
	.irp	crm, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	read_record \crm, 4, 5, 6
	.endr
	ret

	.data
	.balign	16
exit_block:
	.quad	0x20026, 0
	.space	16384
stack_top:

	.section .note.GNU-stack, "", %progbits
