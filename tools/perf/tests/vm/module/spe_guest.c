// SPDX-License-Identifier: GPL-2.0
/*
 * Loaded in the test guest: a stand-in for the SPE driver, with a PMU for each of the two CPUs.
 *
 * It profiles nothing. Whenever an event leaves its CPU, the PMU writes one branch record from an
 * address of its own, and counts it. That is enough to see whether perf record keeps them all.
 */
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/unaligned.h>

#define NR_PMUS 2
#define RECORD_SIZE 64

struct area {
	void **pages;
	unsigned long size;
};

static struct pmu pmus[NR_PMUS];
static unsigned long written[NR_PMUS];

static int number_of(const struct pmu *pmu)
{
	return pmu - pmus;
}

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%d\n", number_of(dev_get_drvdata(dev)));
}
static DEVICE_ATTR_RO(cpumask);

static ssize_t min_interval_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%d\n", number_of(dev_get_drvdata(dev)) ? 1024 : 256);
}
static DEVICE_ATTR_RO(min_interval);

PMU_FORMAT_ATTR(ts_enable, "config:0");
PMU_FORMAT_ATTR(jitter, "config:16");
PMU_FORMAT_ATTR(branch_filter, "config:32");

static struct attribute *plain[] = { &dev_attr_cpumask.attr, NULL };
static struct attribute *caps[] = { &dev_attr_min_interval.attr, NULL };
static struct attribute *formats[] = { &format_attr_ts_enable.attr, &format_attr_jitter.attr,
				       &format_attr_branch_filter.attr, NULL };
static const struct attribute_group *groups[] = {
	&(const struct attribute_group){ .attrs = plain },
	&(const struct attribute_group){ .name = "caps", .attrs = caps },
	&(const struct attribute_group){ .name = "format", .attrs = formats },
	NULL,
};

static int spe_event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type || event->cpu != number_of(event->pmu))
		return -ENOENT;
	return event->attr.freq ? -EINVAL : 0;
}

static u8 *put_packet(u8 *at, u8 header, u64 payload)
{
	*at = header;
	put_unaligned_le64(payload, at + 1);
	return at + 1 + BIT(header >> 4 & 3);
}

static void spe_del(struct perf_event *event, int flags)
{
	const u64 pc = 0x1000 * (number_of(event->pmu) + 1);
	struct perf_output_handle handle;
	struct area *area = perf_aux_output_begin(&handle, event);
	u8 *at;

	if (!area)
		return;
	if (handle.size < RECORD_SIZE) {
		perf_aux_output_end(&handle, 0);
		return;
	}
	at = area->pages[handle.head % area->size / PAGE_SIZE] + handle.head % PAGE_SIZE;
	memset(at, 0, RECORD_SIZE);
	at = put_packet(at, 0xb0, pc | BIT(63));
	at = put_packet(at, 0x65, current->pid);
	at = put_packet(at, 0x4a, 0);
	at = put_packet(at, 0x52, BIT(1));
	at = put_packet(at, 0xb1, (pc + 0x100) | BIT(63));
	put_packet(at, 0x71, read_sysreg(cntvct_el0));
	written[number_of(event->pmu)]++;
	perf_aux_output_end(&handle, RECORD_SIZE);
}

static int spe_add(struct perf_event *event, int flags)
{
	return 0;
}

static void spe_start_or_stop(struct perf_event *event, int flags)
{
}

static void spe_read(struct perf_event *event)
{
}

static void *spe_setup_aux(struct perf_event *event, void **pages, int nr_pages, bool snapshot)
{
	struct area area = { pages, nr_pages * PAGE_SIZE };

	return kmemdup(&area, sizeof(area), GFP_KERNEL);
}

static void spe_free_aux(void *area)
{
	kfree(area);
}

static int __init spe_guest_init(void)
{
	static const char *const names[NR_PMUS] = { "arm_spe_0", "arm_spe_1" };
	int error = 0;

	for (int i = 0; i < NR_PMUS && !error; i++) {
		pmus[i] = (struct pmu){
			.module = THIS_MODULE,
			.capabilities = PERF_PMU_CAP_EXCLUSIVE | PERF_PMU_CAP_ITRACE,
			.attr_groups = groups,
			.task_ctx_nr = perf_sw_context,
			.event_init = spe_event_init,
			.add = spe_add,
			.del = spe_del,
			.start = spe_start_or_stop,
			.stop = spe_start_or_stop,
			.read = spe_read,
			.setup_aux = spe_setup_aux,
			.free_aux = spe_free_aux,
		};
		error = perf_pmu_register(&pmus[i], names[i], -1);
	}
	return error;
}
module_init(spe_guest_init);

module_param_array(written, ulong, NULL, 0644);
MODULE_DESCRIPTION("Stand-in for two SPE PMUs");
MODULE_LICENSE("GPL");
