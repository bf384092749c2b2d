// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/hot-symbols.h"

static bool is_wanted(struct symbol *symbol, struct session *session)
{
	const struct strlist *names = &session->opts->filter.symbols;

	if (symbol->plt || (symbol->label && *symbol->raw == '.'))
		return false;
	return !names->all.nr || strlist__has(names, symbol->raw) ||
	       strlist__has(names, symbol__name(symbol, &session->names));
}

void hot_symbols__init(struct hot_symbols *hot, const struct coverage *coverage,
		       struct session *session)
{
	const struct symtab *symtab = binary__symtab(coverage->binary);
	const struct step *steps = coverage->steps.items;

	*hot = (struct hot_symbols){};
	for (size_t i = 0; i + 1 < coverage->steps.nr; i++) {
		u64 start = steps[i].vaddr, end = steps[i + 1].vaddr;
		struct symbol *symbol = steps[i].weight ? symtab__find(symtab, start) : NULL;
		struct hot_symbol *last = hot->all.nr ? vec__last(&hot->all) : NULL;

		if (!symbol || !is_wanted(symbol, session))
			continue;
		/* A symbol inside another is no function of its own. */
		if (!last || (last->symbol != symbol && symbol->vaddr >= last->end)) {
			vec__push(&hot->all,
				  (struct hot_symbol){ symbol->vaddr, symbol->vaddr + symbol->size,
						       symbol, 0 });
			last = vec__last(&hot->all);
		}
		if (!last->symbol->size)
			last->end = end;
		last->nr_run += weight__round(steps[i].weight) *
				code__count(coverage->binary->code, start, end);
	}
}

const struct hot_symbol *hot_symbols__find(const struct hot_symbols *hot, u64 vaddr)
{
	size_t nr = vec__count_upto(&hot->all, start, vaddr);

	return nr && vaddr < hot->all.items[nr - 1].end ? &hot->all.items[nr - 1] : NULL;
}
