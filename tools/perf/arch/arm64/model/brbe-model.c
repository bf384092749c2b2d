// SPDX-License-Identifier: GPL-2.0
#include "arch/arm64/model/brbe-model.h"

bool brbe_filter__takes(uint64_t brbfcr, enum brbe_type type)
{
	static const uint32_t bits[BRBE_NR_TYPES] = {
		[BRBE_TYPE_B] = BRBFCR_DIRECT,	 [BRBE_TYPE_BR] = BRBFCR_INDIRECT,
		[BRBE_TYPE_BL] = BRBFCR_DIRCALL, [BRBE_TYPE_BLR] = BRBFCR_INDCALL,
		[BRBE_TYPE_RET] = BRBFCR_RTN,	 [BRBE_TYPE_COND] = BRBFCR_CONDDIR,
	};
	uint32_t bit = bits[type & (BRBE_NR_TYPES - 1)];

	return !bit || !(brbfcr & bit) != !(brbfcr & BRBFCR_ENI);
}

void brbe_buffer__inject(struct brbe_buffer *buffer, const struct brbe_record *record)
{
	buffer->newest = (buffer->newest + 1) % BRBE_RECORDS_MAX;
	buffer->records[buffer->newest] = *record;
	buffer->nr_valid += buffer->nr_valid < buffer->depth;
}

void brbe_buffer__record(struct brbe_buffer *buffer, const struct brbe_transfer *transfer,
			 uint64_t control)
{
	uint64_t cycles = transfer->cycle - buffer->last_cycle;
	struct brbe_info info = {
		.valid = transfer->valid,
		.type = transfer->type,
		.el = transfer->el,
		.mispredicted = transfer->mispredicted && (control & BRBCR_MPRED),
	};
	/* Without a source, the time since the last record was spent in a prohibited region. */
	bool counted = buffer->counting && (control & BRBCR_CC) && (info.valid & BRBE_VALID_SOURCE);
	struct brbe_record record;

	if (counted)
		info.cycles = cycles < BRBE_CYCLES_OVERFLOW ? cycles : BRBE_CYCLES_OVERFLOW;
	record.info = brbe_info__pack(&info);
	/* To the decoder 0 is unknown. To the hardware it is a count like any other. */
	if (counted)
		record.info &= ~BRBINF_CCU;
	record.source = info.valid & BRBE_VALID_SOURCE ? transfer->source : 0;
	record.target = info.valid & BRBE_VALID_TARGET ? transfer->target : 0;
	brbe_buffer__inject(buffer, &record);
	buffer->last_cycle = transfer->cycle;
	buffer->counting = (control & BRBCR_CC) && (info.valid & BRBE_VALID_TARGET);
}

void brbe_buffer__invalidate(struct brbe_buffer *buffer)
{
	buffer->nr_valid = 0;
	buffer->counting = false;
}

struct brbe_record brbe_buffer__read(const struct brbe_buffer *buffer, unsigned int index)
{
	if (index >= buffer->nr_valid)
		return (struct brbe_record){ 0, 0, 0 };
	return buffer->records[(buffer->newest - index) % BRBE_RECORDS_MAX];
}

bool brbe_predictor__misses(struct brbe_predictor *predictor, enum brbe_type type, uint64_t source,
			    uint64_t target, bool taken)
{
	uint64_t slot = source >> 2 ^ source >> 14;
	bool missed = false;

	if (type == BRBE_TYPE_COND) {
		uint8_t *counter = &predictor->conditions[slot % sizeof(predictor->conditions)];

		missed = (*counter >= 2) != taken;
		*counter += (taken && *counter < 3) - (!taken && *counter > 0);
	} else if (type == BRBE_TYPE_BR || type == BRBE_TYPE_BLR) {
		uint32_t *last =
			&predictor->targets[slot % (sizeof(predictor->targets) / sizeof(*last))];

		missed = *last != (uint32_t)target;
		*last = target;
	}
	return missed;
}
