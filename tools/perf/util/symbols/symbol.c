// SPDX-License-Identifier: GPL-2.0
#include "util/symbols/symbol.h"

#include <elf.h>

#include "util/symbols/demangle.h"

const char *symbol__name(struct symbol *symbol, struct strpool *names)
{
	char *plain __autofree = NULL, *stub __autofree = NULL;

	if (symbol->name)
		return symbol->name;
	plain = name__demangle(symbol->raw);
	if (symbol->plt)
		stub = xasprintf("%s@plt", plain ?: symbol->raw);
	symbol->name = strpool__add(names, stub ?: plain ?: symbol->raw);
	return symbol->name;
}

static int strength(const struct symbol *symbol)
{
	return symbol->binding == STB_WEAK ? 0 : symbol->binding == STB_GLOBAL ? 2 : 1;
}

bool symbol__outranks(struct symbol *first, struct symbol *second, struct strpool *names)
{
	int order =
		CMP(first->size != 0, second->size != 0) ?: CMP(strength(first), strength(second));
	const char *a, *b;

	if (order)
		return order > 0;
	a = symbol__name(first, names);
	b = symbol__name(second, names);
	return (CMP(strspn(b, "_"), strspn(a, "_")) ?: CMP(strlen(a), strlen(b))) >= 0;
}

/* Where the first of the suffixes starts, or else the end. */
static size_t find_suffix(const char *raw, bool parts_only)
{
	static const struct {
		const char *text;
		bool part;
	} suffixes[] = {
		{ "llvm", false },  { "part", true }, { "cold", true },
		{ "__part", true }, { "eh", true },
	};

	for (const char *dot = raw; *dot && (dot = strchr(dot + 1, '.'));) {
		for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
			size_t len = strlen(suffixes[i].text);

			if ((suffixes[i].part || !parts_only) &&
			    !strncmp(dot + 1, suffixes[i].text, len) &&
			    (!dot[len + 1] || dot[len + 1] == '.'))
				return dot - raw;
		}
	}
	return strlen(raw);
}

size_t name__stem(const char *raw)
{
	return find_suffix(raw, false);
}

bool name__is_part(const char *raw)
{
	return raw[find_suffix(raw, true)];
}

const struct symbol *symbols__named(const struct symbols *symbols, const char *raw)
{
	vec__for_each(symbol, &symbols->all)
		if (!symbol->plt && !strcmp(symbol->raw, raw))
			return symbol;
	return NULL;
}
