// SPDX-License-Identifier: GPL-2.0
/* Loaded in the test guest: crashes the kernel in ways that leave no frame of the culprit. */
#include <linux/module.h>
#include <linux/string.h>

void crash_guest_jump(unsigned long address);
void crash_guest_return(unsigned long address);

/* The first is a tail call. The second is a function whose saved link register was overwritten. */
asm(".pushsection .text\n"
    ".type crash_guest_jump, %function\n"
    "crash_guest_jump: nop; br x0\n"
    ".size crash_guest_jump, . - crash_guest_jump\n"
    ".type crash_guest_return, %function\n"
    "crash_guest_return: mov x30, x0; ret\n"
    ".size crash_guest_return, . - crash_guest_return\n"
    ".popsection");

static unsigned long *nowhere;

static noinline __no_sanitize_address unsigned long crash_guest_load(void)
{
	return *READ_ONCE(nowhere);
}

static int crash_set(const char *how, const struct kernel_param *param)
{
	if (sysfs_streq(how, "jump"))
		crash_guest_jump(0);
	else if (sysfs_streq(how, "return"))
		crash_guest_return(0x4141414140);
	else if (sysfs_streq(how, "load"))
		return crash_guest_load() ? -EIO : 0;
	else if (sysfs_streq(how, "panic"))
		panic("the test asked for it");
	return -EINVAL;
}

static const struct kernel_param_ops crash_ops = { .set = crash_set };

module_param_cb(crash, &crash_ops, NULL, 0200);
MODULE_DESCRIPTION("Crashes for the tests of the last branches in an oops");
MODULE_LICENSE("GPL");
