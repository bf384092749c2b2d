// SPDX-License-Identifier: GPL-2.0
/* driver-test GROUP: runs one group of the driver's tests, in the guest. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "sampler.h"

static void branch_sampling_is_refused(void **state)
{
	struct perf_event_attr attr = branch_event(ANY | USER, 10007);

	(void)state;
	assert_int_equal(open_event(attr, 0, -1), -EOPNOTSUPP);
	attr.sample_type = PERF_SAMPLE_IP;
	attr.branch_sample_type = 0;
	assert_true(open_event(attr, 0, -1) >= 0);
}

static int run_absent_tests(void)
{
	const struct CMUnitTest tests[] = { DRIVER_TEST(branch_sampling_is_refused) };

	return cmocka_run_group_tests_name("absent", tests, NULL, NULL);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(void);
	} groups[] = {
		{ "records", run_record_tests }, { "exceptions", run_exception_tests },
		{ "tasks", run_task_tests },	 { "kvm", run_kvm_tests },
		{ "races", run_race_tests },	 { "absent", run_absent_tests },
		{ "gaps", run_gap_tests },	 { "registers", run_register_tests },
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	pin(0);
	for (size_t i = 0; argc == 2 && i < COUNT(groups); i++)
		if (!strcmp(argv[1], groups[i].name))
			return groups[i].run();
	fprintf(stderr, "driver-test: no such group\n");
	return 2;
}
