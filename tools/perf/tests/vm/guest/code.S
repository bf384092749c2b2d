/* SPDX-License-Identifier: GPL-2.0 */
/* Code whose branches are known. code.h describes it. */

.macro label name
	.globl \name
\name:
.endm

.macro ladder name, steps
label \name
	.rept	\steps
	b	. + 8
	nop
	.endr
	subs	x0, x0, #1
	b.ne	\name
	ret
label \name\()_end
.endm

	.text
	ladder	ladder, 100
	ladder	secret, 100

label six_types
	mov	x3, x30
	adr	x1, at_bl
	adr	x2, at_ret
label at_b
	b	at_br
label at_ret
	ret
label at_br
	br	x1
label at_bl
	bl	at_blr
	nop
label at_blr
	blr	x2
	subs	x0, x0, #1
label at_cond
	b.ne	at_b
	ret	x3
label six_types_end

label five_branches
	mov	x3, x30
1:	b	. + 4
	b	. + 4
	b	. + 4
	bl	. + 4
	subs	x0, x0, #1
	b.ne	1b
	ret	x3
label five_branches_end

label do_yield
	mov	x8, #124
	svc	#0
	ret

label do_set_affinity
	mov	x2, x0
	mov	x1, #8
	mov	x0, #0
	mov	x8, #122
	svc	#0
	ret

label do_svc
	mov	x8, #173
	svc	#0
label after_svc
	ret
label do_udf
	udf	#0
label do_brk
	brk	#0
label do_load
	ldr	x0, [x0]
	ret
label do_jump
	br	x0
label do_spin
label spin_on_signal
	subs	x0, x0, #1
	b.ne	do_spin
	ret
label do_spin_end

/*
 * A KVM guest with its MMU off, where x9 is an address that exits to the host. It spins at EL1
 * and at EL0, tries BRBE, and reports each exception's syndrome.
 */
	.balign	2048
label guest_start
	adr	x1, guest_start
	msr	vbar_el1, x1
	isb
	mrs	x1, id_aa64dfr0_el1
	ubfx	x1, x1, #52, #4
	str	x1, [x9]
	mrs	x1, s2_1_c9_c2_0
	mrs	x1, s2_1_c9_c0_0
	msr	s2_1_c9_c0_0, x1
	msr	s2_1_c9_c0_1, x1
	mrs	x1, s2_1_c8_c0_1
	msr	s2_1_c9_c1_0, x1
	sys	#1, c7, c2, #4
	sys	#1, c7, c2, #5
guest_round:
	mov	x0, #3000
1:	subs	x0, x0, #1
	b.ne	1b
	adr	x1, 2f
	msr	elr_el1, x1
	msr	spsr_el1, xzr
	eret
2:	mov	x0, #3000
3:	subs	x0, x0, #1
	b.ne	3b
	svc	#0

	.org	guest_start + 0x200
	mrs	x1, esr_el1
	str	x1, [x9]
	mrs	x1, elr_el1
	add	x1, x1, #4
	msr	elr_el1, x1
	eret

	.org	guest_start + 0x400
	mrs	x1, esr_el1
	str	x1, [x9]
	b	guest_round
label guest_end

	.section .note.GNU-stack, "", %progbits
