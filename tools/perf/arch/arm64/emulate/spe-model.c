// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/emulate/spe-model.h"

#define RECORD_ID_INDEX 69
#define RECORD_AUXTRACE_INFO 70
#define RECORD_TIME_CONV 79

#define FIRST_PMU_TYPE 8
#define MIN_INTERVAL 1
/* The driver's format terms ts_enable, jitter and branch_filter. */
#define CONFIG (BIT(0) | BIT(16) | BIT(32))
#define ID_SAMPLE_TYPE                                                           \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | \
	 PERF_SAMPLE_IDENTIFIER)
#define PMU(n) { "arm_spe_" #n, "arm_spe_" #n "/branch_filter=1,ts_enable=1,jitter=1/u" }
/* Implementer 0 is kept for software. The part number counts the kinds of core. */
#define MIDR(pmu) (0xf0000 | ((pmu) + 1) << 4)
#define FIRST_MIDR_TEXT "0x00000000000f0010"
/* A counter at 1 GHz, as from Armv8.6 on. */
#define CLOCK_SHIFT 21
#define CLOCK_BITS 56

void spe_model__describe(const struct spe_model *model, u64 period,
			 struct writer_event events[SPE_MODEL_EVENTS_MAX], struct writer_opts *opts)
{
	static const struct {
		const char *pmu, *event;
	} names[SPE_MODEL_PMUS_MAX] = { PMU(0), PMU(1), PMU(2), PMU(3) };

	for (u32 i = 0; i < model->nr_pmus; i++)
		events[i] = (struct writer_event){
			.attr = { .type = FIRST_PMU_TYPE + i,
				  .config = CONFIG,
				  .config1 = EMULATED_MAGIC,
				  .sample_period = period,
				  .sample_type = ID_SAMPLE_TYPE | PERF_SAMPLE_DATA_SRC,
				  EMIT_USER_ATTR },
			.name = names[i].event,
			.pmu = names[i].pmu,
			.first_id = spe_model__pmu_id(i * SPE_MODEL_CPUS_EACH),
			.nr_ids = SPE_MODEL_CPUS_EACH,
		};
	events[model->nr_pmus] = (struct writer_event){
		.attr = { .type = PERF_TYPE_SOFTWARE,
			  .config = PERF_COUNT_SW_DUMMY,
			  .sample_period = 1,
			  .sample_type = ID_SAMPLE_TYPE,
			  .context_switch = 1,
			  EMIT_USER_ATTR,
			  EMIT_SIDEBAND_ATTR },
		.name = "dummy:u",
		.first_id = spe_model__tracking_id(0),
		.nr_ids = spe_model__nr_cpus(model),
	};
	opts->events.items = events;
	opts->events.nr = model->nr_pmus + 1;
	opts->cpu = "software model of SPE, emulated under QEMU";
	opts->cpuid = FIRST_MIDR_TEXT;
	opts->nr_cpus = spe_model__nr_cpus(model);
}

void spe_model__draft_clock(u64 time_zero, struct draft *ret)
{
	draft__begin(ret, RECORD_TIME_CONV, 0);
	draft__u64(ret, CLOCK_SHIFT);
	draft__u64(ret, BIT(CLOCK_SHIFT));
	draft__u64(ret, time_zero);
	draft__u64(ret, 0); /* time_cycles */
	draft__u64(ret, BIT(CLOCK_BITS) - 1);
	draft__bytes(ret, (u8[]){ 1, 1 }, 2); /* cap_user_time_zero and cap_user_time_short */
}

static void draft_id(struct draft *draft, u64 id, u32 cpu, s32 pid)
{
	draft__u64(draft, id);
	draft__u64(draft, cpu); /* its buffer */
	draft__u64(draft, cpu);
	draft__u64(draft, pid);
}

void spe_model__draft_ids(const struct spe_model *model, s32 pid, struct draft *ret)
{
	draft__begin(ret, RECORD_ID_INDEX, 0);
	draft__u64(ret, 2ULL * spe_model__nr_cpus(model));
	for (u32 cpu = 0; cpu < spe_model__nr_cpus(model); cpu++) {
		draft_id(ret, spe_model__pmu_id(cpu), cpu, pid);
		draft_id(ret, spe_model__tracking_id(cpu), cpu, pid);
	}
}

void spe_model__draft_metadata(const struct spe_model *model, struct draft *ret)
{
	draft__begin(ret, RECORD_AUXTRACE_INFO, 0);
	draft__pair(ret, 4, 0);
	if (model->metadata == 1) {
		draft__u64(ret, FIRST_PMU_TYPE);
		draft__u64(ret, 0); /* a flag that perf never sets */
		return;
	}
	draft__u64(ret, 2);
	draft__u64(ret, 4); /* words in this header */
	draft__u64(ret, FIRST_PMU_TYPE);
	draft__u64(ret, spe_model__nr_cpus(model));
	for (u32 cpu = 0; cpu < spe_model__nr_cpus(model); cpu++) {
		draft__u64(ret, 0x1010101010101010ULL);
		draft__u64(ret, cpu);
		draft__u64(ret, 3); /* words to follow */
		draft__u64(ret, MIDR(cpu / SPE_MODEL_CPUS_EACH));
		draft__u64(ret, FIRST_PMU_TYPE + cpu / SPE_MODEL_CPUS_EACH);
		draft__u64(ret, MIN_INTERVAL);
	}
}

/* Bits 5:4 of the header give the payload's size. */
static void put_packet(struct bytes *out, u8 header, u64 payload)
{
	bytes__add(out, &header, 1);
	bytes__add(out, &payload, BIT(header >> 4 & 3));
}

/* All is at EL0, and Non-secure. */
static void put_address(struct bytes *out, u8 index, u64 vaddr)
{
	put_packet(out, 0xb0 + index, vaddr | BIT(63));
}

static u8 operation_bits(const struct spe_model *model, enum brbe_type type)
{
	const bool call = type == BRBE_TYPE_BL || type == BRBE_TYPE_BLR;
	const bool ret = type == BRBE_TYPE_RET;
	u8 bits = (type == BRBE_TYPE_COND ? 1 : 0) |
		  (type == BRBE_TYPE_BR || type == BRBE_TYPE_BLR || ret ? 2 : 0);

	return model->no_call_bits ? bits : bits | (call ? 1 : ret ? 2 : 3) << 3;
}

void spe_model__encode(const struct spe_model *model, const struct picked_branch *branch,
		       u64 timestamp, struct bytes *out)
{
	const u32 cycles = 1 + (branch->mispredicted ? BRBE_MISS_CYCLES : 0);

	put_address(out, 0, branch->pc);
	if (!model->no_context)
		put_packet(out, 0x65, branch->task.tid);
	put_packet(out, 0x4a, operation_bits(model, branch->type));
	put_packet(out, 0x52,
		   BIT(1) | (branch->taken ? 0 : BIT(6)) | (branch->mispredicted ? BIT(7) : 0));
	put_packet(out, 0x99, cycles - 1);
	put_packet(out, 0x98, cycles);
	put_address(out, 1, branch->target);
	if (branch->previous_target && !model->no_previous_target)
		put_address(out, 4, branch->previous_target);
	put_packet(out, 0x71, timestamp);
}
