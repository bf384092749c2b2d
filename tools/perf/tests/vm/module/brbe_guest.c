// SPDX-License-Identifier: GPL-2.0
/* Loaded in the test guest: shows BRBCR_EL1, and gives the kernel and a module hot code. */
#include <linux/math.h>
#include <linux/module.h>

static int brbcr_get(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%llx\n", read_sysreg_s(SYS_BRBCR_EL1));
}

static noinline unsigned long brbe_guest_collatz(unsigned long n)
{
	unsigned long steps = 0;

	for (; n > 1; steps++) {
		if (n & 1) {
			n = 3 * n + 1;
			/* Keeps this a branch. */
			barrier();
		} else {
			n /= 2;
		}
	}
	return steps;
}

static unsigned long total;

static int spin_set(const char *text, const struct kernel_param *param)
{
	unsigned long rounds;
	int error = kstrtoul(text, 0, &rounds);

	for (unsigned long n = 1; !error && n <= rounds; n++)
		total += brbe_guest_collatz(n % 16) + int_sqrt(n << 40);
	return error;
}

static const struct kernel_param_ops brbcr_ops = { .get = brbcr_get };
static const struct kernel_param_ops spin_ops = { .set = spin_set };

module_param_cb(brbcr, &brbcr_ops, NULL, 0444);
module_param_cb(spin, &spin_ops, NULL, 0200);
module_param(total, ulong, 0444);
MODULE_DESCRIPTION("Helper for the BRBE driver's tests");
MODULE_LICENSE("GPL");
