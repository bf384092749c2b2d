// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/line-profile.h"

#include "util/fdo/discriminator.h"

struct instance_entry {
	struct {
		const struct instance *caller;
		const char *name;
		struct line_id site;
	} key;
	struct instance *instance;
};

struct line_entry {
	struct {
		const struct instance *instance;
		struct line_id id;
	} key;
	struct line_count *line;
};

struct scope_entry {
	const struct scope *key;
	struct instance *instance;
};

struct function_entry {
	struct function *key;
	bool wanted;
};

struct builder {
	struct line_profile *profile;
	const struct coverage *coverage;
	struct session *session;
	struct debuginfo *info;
	struct hash scopes, functions;
};

/* Suffixes of copies and parts, which the compiler does not have when it reads the profile. */
static const char *profile_name(struct builder *b, const char *name)
{
	static const char *const suffixes[] = { ".llvm.", ".part.", ".cold", ".__part." };
	size_t len = strlen(name);

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		const char *suffix = strstr(name, suffixes[i]);

		if (suffix && suffix > name)
			len = MIN(len, (size_t)(suffix - name));
	}
	return strpool__addn(&b->session->names, name, len);
}

static struct line_id line_id_of(const struct builder *b, const struct scope *scope, u32 line,
				 u32 discriminator)
{
	return (struct line_id){ (line - scope->decl_line) & 0xffff,
				 b->profile->flow_sensitive ?
					 discriminator :
					 discriminator__decode(discriminator).base };
}

static struct instance *get_instance(struct builder *b, struct instance *caller, const char *name,
				     struct line_id site)
{
	struct line_profile *profile = b->profile;
	struct instance_entry wanted = { .key = { caller, name, site } };
	struct instance_entry *entry = hash__get(&profile->instances, &wanted.key);

	if (!entry->instance) {
		entry->instance = arena__new(&profile->memory, struct instance);
		*entry->instance =
			(struct instance){ .name = name, .caller = caller, .site = site };
		if (caller)
			vec__push(&caller->inlined, entry->instance);
		else
			vec__push(&profile->functions, entry->instance);
	}
	return entry->instance;
}

/* NULL if a frame has no name. */
static struct instance *instance_of(struct builder *b, const struct scope *scope)
{
	struct scope_entry *entry = hash__find(&b->scopes, &scope);
	struct instance *caller = NULL;
	struct line_id site = {};

	if (entry)
		return entry->instance;
	if (!scope->name || !*scope->name)
		return NULL;
	if (scope->caller) {
		caller = instance_of(b, scope->caller);
		if (!caller)
			return NULL;
		site = line_id_of(b, scope->caller, scope->call_line, scope->call_discriminator);
	}
	entry = hash__get(&b->scopes, &scope);
	entry->instance = get_instance(b, caller, profile_name(b, scope->name), site);
	return entry->instance;
}

/* Where one instruction counts. */
struct position {
	struct instance *instance;
	struct line_count *line;
	u32 factor;
};

static bool find_position(struct builder *b, struct function *function, u64 vaddr,
			  struct position *ret)
{
	const struct scope *scope = debuginfo__scope(b->info, function, vaddr);
	struct line_entry wanted, *entry;
	struct source_line at;

	if (!debuginfo__line(b->info, vaddr, &at))
		return false;
	ret->instance = instance_of(b, scope);
	if (!ret->instance)
		return false;
	wanted.key.instance = ret->instance;
	wanted.key.id = line_id_of(b, scope, at.line, at.discriminator);
	entry = hash__get(&b->profile->lines, &wanted.key);
	if (!entry->line) {
		entry->line = arena__new(&b->profile->memory, struct line_count);
		entry->line->id = wanted.key.id;
		vec__push(&ret->instance->lines, entry->line);
	}
	ret->line = entry->line;
	ret->factor =
		b->profile->flow_sensitive ? 1 : discriminator__decode(at.discriminator).factor;
	return true;
}

static void add_instruction(struct builder *b, struct function *function, u64 vaddr)
{
	u64 weight = coverage__weight(b->coverage, vaddr);
	struct position at;

	if (!find_position(b, function, vaddr, &at))
		return;
	b->profile->nr_run_with_lines += weight__round(weight);
	at.line->weight = MAX(at.line->weight, weight * at.factor);
	for (struct instance *instance = at.instance; instance; instance = instance->caller)
		instance->total += weight__round(weight) * ARM64_INSN_SIZE;
}

static bool is_wanted(struct builder *b, const struct function *function)
{
	const struct strlist *names = &b->session->opts->filter.symbols;
	struct symbol *symbol;

	if (!names->all.nr || strlist__has(names, function->scope.name))
		return true;
	symbol = binary__symbol(b->coverage->binary, function->ranges->start);
	return symbol && strlist__has(names, symbol__name(symbol, &b->session->names));
}

/*
 * The wanted function at an address, or NULL. The first time, all its lines are counted, those
 * that never ran too: to clang a count of 0 is cold, and a missing one is for it to guess.
 */
static struct function *visit_function(struct builder *b, u64 vaddr)
{
	struct function *function = debuginfo__function(b->info, vaddr);
	struct function_entry *entry = hash__find(&b->functions, &function);

	if (!function || entry)
		return entry && entry->wanted ? function : NULL;
	entry = hash__get(&b->functions, &function);
	entry->wanted = is_wanted(b, function);
	for (size_t i = 0; entry->wanted && i < function->nr_ranges; i++) {
		const struct addr_range *range = &function->ranges[i];
		size_t size = 0;

		elf_file__code(b->coverage->binary->code, range->start, &size);
		for (u64 at = 0; at < MIN(size, range->end - range->start); at += ARM64_INSN_SIZE)
			add_instruction(b, function, range->start + at);
	}
	return entry->wanted ? function : NULL;
}

static void add_bodies(struct builder *b)
{
	const struct step *steps = b->coverage->steps.items;

	for (size_t i = 0; i + 1 < b->coverage->steps.nr; i++) {
		if (!steps[i].weight)
			continue;
		for (u64 at = steps[i].vaddr; at < steps[i + 1].vaddr; at += ARM64_INSN_SIZE) {
			b->profile->nr_run += weight__round(steps[i].weight);
			visit_function(b, at);
		}
	}
}

/* The function that starts at an address. A part that was split off is entered, but not called. */
static struct function *function_starting(struct builder *b, u64 vaddr)
{
	struct function *function = debuginfo__function(b->info, vaddr);
	const struct symbol *symbol;
	bool starts = false;

	for (size_t i = 0; function && i < function->nr_ranges; i++)
		starts |= function->ranges[i].start == vaddr;
	if (!starts || !function->scope.name)
		return NULL;
	symbol = symtab__find(binary__symtab(b->coverage->binary), vaddr);
	if (!symbol)
		return function->ranges->start == vaddr ? function : NULL;
	if (symbol->vaddr != vaddr || strstr(symbol->raw, ".cold") ||
	    strstr(symbol->raw, ".part.") || strstr(symbol->raw, ".__part.") ||
	    str__ends_with(symbol->raw, ".eh"))
		return NULL;
	return function;
}

static void add_target(struct line_count *line, const char *callee, u64 weight)
{
	vec__for_each(target, &line->targets) {
		if (target->callee == callee) {
			target->weight += weight;
			return;
		}
	}
	vec__push(&line->targets, (struct line_target){ callee, weight });
}

static void add_call(struct builder *b, const struct call *call)
{
	struct function *callee = function_starting(b, call->to), *caller;
	struct instance *instance;
	struct position at;

	if (!callee)
		return;
	/* A loop can begin at a function's first instruction. */
	if (call->from && debuginfo__function(b->info, call->from) == callee) {
		enum branch_type type = binary__insn(b->coverage->binary, call->from).type;

		if (type == BRANCH_COND || type == BRANCH_UNCOND)
			return;
	}
	instance = visit_function(b, call->to) ? instance_of(b, &callee->scope) : NULL;
	if (instance)
		instance->head += call->weight;
	caller = call->from ? visit_function(b, call->from) : NULL;
	if (caller && *callee->scope.name && find_position(b, caller, call->from, &at))
		add_target(at.line, profile_name(b, callee->scope.name), call->weight);
}

static int line_id__compare(struct line_id a, struct line_id b)
{
	return CMP(a.offset, b.offset) ?: CMP(a.discriminator, b.discriminator);
}

static int by_line(const void *left, const void *right)
{
	return line_id__compare((*(struct line_count *const *)left)->id,
				(*(struct line_count *const *)right)->id);
}

static int by_weight(const void *left, const void *right)
{
	const struct line_target *a = left, *b = right;

	return CMP(b->weight, a->weight) ?: strcmp(a->callee, b->callee);
}

static int by_site(const void *left, const void *right)
{
	const struct instance *a = *(struct instance *const *)left,
			      *b = *(struct instance *const *)right;

	return line_id__compare(a->site, b->site) ?: strcmp(a->name, b->name);
}

static int by_total(const void *left, const void *right)
{
	const struct instance *a = *(struct instance *const *)left,
			      *b = *(struct instance *const *)right;

	return CMP(b->total, a->total) ?: strcmp(a->name, b->name);
}

static void sort_all(struct line_profile *profile)
{
	vec__sort(&profile->functions, by_total);
	hash__for_each(struct instance_entry, entry, &profile->instances) {
		vec__sort(&entry->instance->lines, by_line);
		vec__sort(&entry->instance->inlined, by_site);
	}
	hash__for_each(struct line_entry, entry, &profile->lines)
		vec__sort(&entry->line->targets, by_weight);
}

void line_profile__init(struct line_profile *profile, const struct coverage *coverage,
			struct session *session)
{
	struct builder b = { .profile = profile,
			     .coverage = coverage,
			     .session = session,
			     .info = binary__debuginfo(coverage->binary),
			     .scopes = HASH_OF(struct scope_entry),
			     .functions = HASH_OF(struct function_entry) };

	*profile = (struct line_profile){
		.instances = HASH_OF(struct instance_entry),
		.lines = HASH_OF(struct line_entry),
		.flow_sensitive = symbols__named(&binary__symtab(coverage->binary)->symbols,
						 "__llvm_fs_discriminator__"),
	};
	add_bodies(&b);
	vec__for_each(call, &coverage->calls)
		add_call(&b, call);
	sort_all(profile);
	hash__exit(&b.scopes);
	hash__exit(&b.functions);
}

void line_profile__exit(struct line_profile *profile)
{
	hash__for_each(struct instance_entry, entry, &profile->instances) {
		vec__exit(&entry->instance->lines);
		vec__exit(&entry->instance->inlined);
	}
	hash__for_each(struct line_entry, entry, &profile->lines)
		vec__exit(&entry->line->targets);
	vec__exit(&profile->functions);
	hash__exit(&profile->instances);
	hash__exit(&profile->lines);
	arena__exit(&profile->memory);
}
