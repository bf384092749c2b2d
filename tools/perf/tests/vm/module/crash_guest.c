// SPDX-License-Identifier: GPL-2.0
/* Loaded in the test guest: crashes at a write of jump, return, load or panic to its /proc file. */
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/uaccess.h>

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

/* Not a parameter of the module: the task would die with their lock held. */
static ssize_t crash_write(struct file *file, const char __user *text, size_t size, loff_t *offset)
{
	char how;

	if (get_user(how, text))
		return -EFAULT;
	if (how == 'j')
		crash_guest_jump(0);
	else if (how == 'r')
		crash_guest_return(0x4141414140);
	else if (how == 'l' && crash_guest_load())
		return -EIO;
	else if (how == 'p')
		panic("the test asked for it");
	return -EINVAL;
}

static int __init crash_guest_init(void)
{
	static const struct proc_ops ops = { .proc_write = crash_write };

	return proc_create("crash_guest", 0200, NULL, &ops) ? 0 : -ENOMEM;
}
module_init(crash_guest_init);

MODULE_DESCRIPTION("Crashes for the tests of the last branches in an oops");
MODULE_LICENSE("GPL");
