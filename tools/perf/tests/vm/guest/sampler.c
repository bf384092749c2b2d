// SPDX-License-Identifier: GPL-2.0
#include "sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define RING_SIZE (4UL << 20)

/* What clean_up() may have to release. A descriptor is the index. */
static struct {
	bool open;
	void *page;
} events[64];
static pid_t helpers[4];

struct perf_event_attr branch_event(uint64_t filter, uint64_t period)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_BRANCH_STACK,
		.branch_sample_type = filter | PERF_SAMPLE_BRANCH_HW_INDEX,
		.disabled = 1,
		.exclude_user = !(filter & USER),
		.exclude_kernel = !(filter & KERNEL),
		.exclude_hv = !(filter & KERNEL),
	};
}

int open_event(struct perf_event_attr attr, pid_t pid, int cpu)
{
	int fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, 0);

	if (fd < 0)
		return -errno;
	if ((size_t)fd >= COUNT(events)) {
		close(fd);
		return -EMFILE;
	}
	events[fd].open = true;
	return fd;
}

void close_event(int fd)
{
	if (fd < 0)
		return;
	if (events[fd].page)
		munmap(events[fd].page, getpagesize() + RING_SIZE);
	close(fd);
	events[fd].open = false;
	events[fd].page = NULL;
}

struct sampler sampler__open(struct perf_event_attr attr, pid_t pid, int cpu)
{
	struct sampler sampler = { .fd = open_event(attr, pid, cpu) };

	if (sampler.fd < 0) {
		fail_msg("the event was refused, with error %d", -sampler.fd);
		return sampler;
	}
	sampler.page = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
			    sampler.fd, 0);
	assert_ptr_not_equal(sampler.page, MAP_FAILED);
	events[sampler.fd].page = sampler.page;
	return sampler;
}

struct sampler sampler__start(uint64_t filter, uint64_t period)
{
	struct sampler sampler = sampler__open(branch_event(filter, period), 0, -1);

	sampler__enable(&sampler);
	return sampler;
}

void sampler__enable(struct sampler *sampler)
{
	assert_int_equal(ioctl(sampler->fd, PERF_EVENT_IOC_ENABLE, 0), 0);
}

void sampler__disable(struct sampler *sampler)
{
	assert_int_equal(ioctl(sampler->fd, PERF_EVENT_IOC_DISABLE, 0), 0);
}

const struct sample *sampler__next(struct sampler *sampler)
{
	struct perf_event_mmap_page *page = sampler->page;
	const uint64_t *ring = (uint64_t *)((char *)page + page->data_offset);
	const struct sample *sample = (struct sample *)sampler->copy;

	while (page->data_tail != __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE)) {
		uint64_t first = page->data_tail / 8, size = ring[first % (RING_SIZE / 8)] >> 48;

		assert_in_range(size, 8, sizeof(sampler->copy));
		for (uint64_t i = 0; i < size / 8; i++)
			sampler->copy[i] = ring[(first + i) % (RING_SIZE / 8)];
		__atomic_store_n(&page->data_tail, page->data_tail + size, __ATOMIC_RELEASE);
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		assert_int_equal(size, sizeof(*sample) + sample->nr * sizeof(*sample->entries));
		assert_int_equal(sample->hw_idx, 0);
		return sample;
	}
	return NULL;
}

void sampler__close(struct sampler *sampler)
{
	close_event(sampler->fd);
}

pid_t fork_helper(void)
{
	size_t free = 0;

	while (helpers[free])
		assert_true(++free < COUNT(helpers));
	helpers[free] = fork();
	assert_true(helpers[free] >= 0);
	return helpers[free];
}

int clean_up(void **state)
{
	(void)state;
	assert_int_equal(seteuid(0), 0);
	for (size_t i = 0; i < COUNT(helpers); i++) {
		if (helpers[i] > 0 && !kill(helpers[i], SIGKILL))
			waitpid(helpers[i], NULL, 0);
		helpers[i] = 0;
	}
	for (size_t fd = 0; fd < COUNT(events); fd++)
		if (events[fd].open)
			close_event((int)fd);
	pin(0);
	return 0;
}

static unsigned int property(const char *name, unsigned int otherwise)
{
	const char *value = getenv(name);

	return value ? strtoul(value, NULL, 10) : otherwise;
}

unsigned int depth(void)
{
	return property("records", 0);
}

unsigned int cycle_step(void)
{
	return property("cycle_step", 1);
}

unsigned int freeze_delay(void)
{
	return property("freeze_delay", 0);
}

void pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	assert_int_equal(sched_setaffinity(0, sizeof(set), &set), 0);
}

void set_online(int cpu, bool online)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	fd = open(path, O_WRONLY);
	assert_int_equal(fd < 0 ? -1 : write(fd, online ? "1" : "0", 1), 1);
	close(fd);
}
