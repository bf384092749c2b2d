// SPDX-License-Identifier: GPL-2.0
/* A KVM guest under a host that samples branches. The guest's code is in code.S. */
#include <fcntl.h>
#include <linux/kvm.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "sampler.h"

#define GUEST_BASE 0x40000000
#define GUEST_SIZE 0x10000
#define GUEST_REPORT 0x10000000
#define CORE_REGISTER(name) \
	(KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | KVM_REG_ARM_CORE_REG(name))

static int vcpu;
static struct kvm_run *shared;

static int checked(int result)
{
	assert_true(result >= 0);
	return result;
}

static void set_register(uint64_t id, uint64_t value)
{
	struct kvm_one_reg reg = { id, ADDRESS(&value) };

	checked(ioctl(vcpu, KVM_SET_ONE_REG, &reg));
}

static int create_guest(void **state)
{
	int kvm = checked(open("/dev/kvm", O_RDWR)), vm = checked(ioctl(kvm, KVM_CREATE_VM, 0));
	char *memory =
		mmap(NULL, GUEST_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct kvm_userspace_memory_region region = { 0, 0, GUEST_BASE, GUEST_SIZE,
						      ADDRESS(memory) };
	struct kvm_vcpu_init target;

	(void)state;
	memcpy(memory, guest_start, ADDRESS(guest_end) - ADDRESS(guest_start));
	checked(ioctl(vm, KVM_SET_USER_MEMORY_REGION, &region));
	vcpu = checked(ioctl(vm, KVM_CREATE_VCPU, 0));
	checked(ioctl(vm, KVM_ARM_PREFERRED_TARGET, &target));
	checked(ioctl(vcpu, KVM_ARM_VCPU_INIT, &target));
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED, vcpu, 0);
	set_register(CORE_REGISTER(regs.pc), GUEST_BASE);
	set_register(CORE_REGISTER(regs.regs[9]), GUEST_REPORT);
	return 0;
}

static uint64_t next_report(void)
{
	uint64_t value;

	checked(ioctl(vcpu, KVM_RUN, 0));
	assert_int_equal(shared->exit_reason, KVM_EXIT_MMIO);
	memcpy(&value, shared->mmio.data, sizeof(value));
	return value;
}

static void a_guest_finds_brbe_undefined(void **state)
{
	(void)state;
	assert_int_equal(next_report(), 0);
	/* Class 0, for each of eight accesses; then the system call that ends a round. */
	for (int i = 0; i < 8; i++)
		assert_int_equal(next_report(), 1 << 25);
	assert_int_equal(next_report() >> 26, 0x15);
}

static void a_guest_leaves_no_records(void **state)
{
	static const uint64_t filters[] = { ANY | USER | KERNEL, ANY | USER };

	(void)state;
	for (size_t i = 0; i < COUNT(filters); i++) {
		/* It counts in the guest too, so that overflows happen there. */
		struct sampler sampler = sampler__start(filters[i], KERNEL_PERIOD);
		unsigned int entries = 0;

		for (int round = 0; round < 100; round++)
			assert_int_equal(next_report() >> 26, 0x15);
		sampler__disable(&sampler);
		for_each_sample(sample, &sampler) {
			for_each_entry(entry, sample) {
				assert_not_in_range(entry->from, GUEST_BASE,
						    GUEST_BASE + GUEST_SIZE);
				assert_not_in_range(entry->to, GUEST_BASE, GUEST_BASE + GUEST_SIZE);
				entries++;
			}
		}
		assert_true(entries > 5 * depth());
		sampler__close(&sampler);
	}
}

int run_kvm_tests(void)
{
	const struct CMUnitTest tests[] = {
		DRIVER_TEST(a_guest_finds_brbe_undefined),
		DRIVER_TEST(a_guest_leaves_no_records),
	};

	return cmocka_run_group_tests_name("kvm", tests, create_guest, NULL);
}
