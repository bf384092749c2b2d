// SPDX-License-Identifier: GPL-2.0
#include "util/symbols/patches.h"

/* An entry starts with the distance to its instruction, in 32 bits. */
static const struct table {
	const char *section;	 /* in a module */
	const char *start, *end; /* in the kernel */
	u8 entry_size;
	u8 length_at; /* the byte that says how much is rewritten; 0 for one instruction */
} tables[] = {
	{ "__jump_table", "__start___jump_table", "__stop___jump_table", 16, 0 },
	{ ".altinstructions", "__alt_instructions", "__alt_instructions_end", 12, 10 },
};

static struct addr_range find_table(struct binary *binary, const struct table *table)
{
	const struct symbols *symbols = &binary__symtab(binary)->symbols;
	const struct symbol *start, *end;
	GElf_Shdr sh;

	if (elf_file__section(binary->code, table->section, &sh))
		return (struct addr_range){ sh.sh_addr, sh.sh_addr + sh.sh_size };
	start = symbols__named(symbols, table->start);
	end = symbols__named(symbols, table->end);
	return start && end ? (struct addr_range){ start->vaddr, end->vaddr } :
			      (struct addr_range){};
}

void binary__find_patches(struct binary *binary, struct spans *ret)
{
	if (!object__in_kernel(binary->object))
		return;
	/* x86 also rewrites calls, returns and thunks, by tables that change with each release. */
	if (binary->code->arch == CPU_ARCH_X86) {
		spans__add(ret, 1, U64_MAX, binary);
		spans__seal(ret);
		return;
	}
	for (const struct table *table = tables; table < tables + ARRAY_SIZE(tables); table++) {
		struct addr_range range = find_table(binary, table);
		size_t size = 0;
		const u8 *data = elf_file__code(binary->code, range.start, &size);

		size = MIN(size, range.end - range.start);
		for (size_t at = 0; at + table->entry_size <= size; at += table->entry_size) {
			u64 vaddr = range.start + at + (s32)load_u32(data + at);

			spans__add(ret, vaddr,
				   vaddr + (table->length_at ? data[at + table->length_at] :
							       ARM64_INSN_SIZE),
				   binary);
		}
	}
	spans__seal(ret);
}
