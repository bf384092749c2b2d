// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/line-counts.h"

#include "util/base/path.h"

struct scope_entry {
	const struct scope *key;
	struct instance *instance;
};

struct function_entry {
	struct function *key;
	bool wanted;
};

struct builder {
	struct profile *profile;
	struct debuginfo *info;
	struct hash scopes, functions;
};

static const char *name_of(const struct builder *b, const char *raw)
{
	return dialect__name(b->profile->dialect, raw, &b->profile->session->names);
}

static struct line_id line_id_of(const struct builder *b, const struct scope *scope, u32 line,
				 u32 discriminator)
{
	return (struct line_id){ (line - scope->decl_line) & 0xffff,
				 dialect__discriminator(b->profile->dialect, discriminator).base };
}

static void set_file(const struct builder *b, struct instance *instance, const struct scope *scope)
{
	const char *path =
		b->profile->dialect == DIALECT_GCC_16 ? debuginfo__file(b->info, scope) : NULL;
	const char *file =
		path ? strpool__add(&b->profile->session->names, path__base(path)) : NULL;

	if (file)
		instance->file = !instance->file || instance->file == file ? file : "";
}

/* NULL if a frame has no name. */
static struct instance *instance_of(struct builder *b, const struct scope *scope)
{
	struct scope_entry *entry = hash__find(&b->scopes, &scope);
	struct instance *caller = NULL;
	struct line_id site = {};
	const char *name;

	if (entry)
		return entry->instance;
	name = profile__scope_name(b->profile, scope);
	if (!name)
		return NULL;
	if (scope->caller) {
		caller = instance_of(b, scope->caller);
		if (!caller)
			return NULL;
		site = line_id_of(b, scope->caller, scope->call_line, scope->call_discriminator);
	}
	entry = hash__get(&b->scopes, &scope);
	entry->instance = line_profile__instance(&b->profile->lines, caller, name, site);
	set_file(b, entry->instance, scope);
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
	struct source_line at;

	if (!debuginfo__line(b->info, vaddr, &at))
		return false;
	ret->instance = instance_of(b, scope);
	if (!ret->instance)
		return false;
	ret->line = line_profile__line(&b->profile->lines, ret->instance,
				       line_id_of(b, scope, at.line, at.discriminator));
	ret->factor = dialect__discriminator(b->profile->dialect, at.discriminator).factor;
	return true;
}

static void add_instruction(struct builder *b, struct function *function, u64 vaddr)
{
	u64 weight = coverage__weight(&b->profile->coverage, vaddr);
	struct position at;

	if (!find_position(b, function, vaddr, &at))
		return;
	at.line->weight = MAX(at.line->weight, weight * at.factor);
	instance__add_total(at.instance, weight__round(weight) * ARM64_INSN_SIZE);
}

static bool is_wanted(const struct builder *b, const struct function *function)
{
	const struct strlist *names = &b->profile->session->opts->filter.symbols;

	return !names->all.nr || strlist__has(names, function->scope.name) ||
	       hot_symbols__find(&b->profile->hot, function->ranges->start);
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

		elf_file__code(b->profile->coverage.binary->code, range->start, &size);
		for (u64 at = 0; at < MIN(size, range->end - range->start); at += ARM64_INSN_SIZE)
			add_instruction(b, function, range->start + at);
	}
	return entry->wanted ? function : NULL;
}

static void add_call(struct builder *b, const struct call *call)
{
	struct function *callee = call->through_stub ? NULL : visit_function(b, call->to);
	struct function *caller = visit_function(b, call->from);
	struct instance *instance = callee ? instance_of(b, &callee->scope) : NULL;
	struct position at;

	if (name__is_part(call->callee))
		return;
	if (instance)
		instance->head += call->weight;
	/* GCC takes any target for that of an indirect call. */
	if (call->direct && dialect__is_gcc(b->profile->dialect))
		return;
	if (caller && find_position(b, caller, call->from, &at))
		line_count__add_target(at.line,
				       instance ? instance->name : name_of(b, call->callee),
				       call->weight);
}

void line_counts__add(struct profile *profile)
{
	const struct step *steps = profile->coverage.steps.items;
	struct builder b = { .profile = profile,
			     .info = binary__debuginfo(profile->coverage.binary),
			     .scopes = HASH_OF(struct scope_entry),
			     .functions = HASH_OF(struct function_entry) };

	for (size_t i = 0; i + 1 < profile->coverage.steps.nr; i++)
		if (steps[i].weight)
			visit_function(&b, steps[i].vaddr);
	vec__for_each(call, &profile->calls.all)
		add_call(&b, call);
	hash__exit(&b.scopes);
	hash__exit(&b.functions);
}
