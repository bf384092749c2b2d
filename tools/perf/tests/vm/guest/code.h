/* SPDX-License-Identifier: GPL-2.0 */
/* What code.S defines. */
#ifndef BRBE_TESTS_VM_CODE_H
#define BRBE_TESTS_VM_CODE_H

#include <stdint.h>

#define ADDRESS(label) ((uint64_t)(label))
#define WITHIN(address, label) ((address) >= ADDRESS(label) && (address) < ADDRESS(label##_end))

/* Each runs its argument's number of rounds. A round of a ladder is 100 jumps of 8 bytes. */
void ladder(uint64_t rounds);
void secret(uint64_t rounds);
void six_types(uint64_t rounds);
void five_branches(uint64_t rounds);
void do_spin(uint64_t rounds);
extern const char ladder_end[], secret_end[], six_types_end[], five_branches_end[], do_spin_end[];
extern const char at_b[], at_br[], at_bl[], at_blr[], at_ret[], at_cond[];

/* do_spin() as a signal's handler. */
void spin_on_signal(int number);
void do_yield(void);
void do_set_affinity(const uint64_t *cpus);
/* Each causes an exception. The argument is an address, where one is needed. */
void do_svc(uint64_t unused);
void do_udf(uint64_t unused);
void do_brk(uint64_t unused);
void do_load(uint64_t address);
void do_jump(uint64_t address);
extern const char after_svc[];

extern const char guest_start[], guest_end[];

#endif
