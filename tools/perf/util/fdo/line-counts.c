// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/line-counts.h"

#include "util/base/path.h"
#include "util/fdo/approaches.h"
#include "util/fdo/copies.h"

#define GAP_MAX 8

struct scope_entry {
	const struct scope *key;
	struct instance *instance;
};

struct function_entry {
	struct function *key;
	bool wanted;
};

/* A line that a call may be on. */
struct guess {
	struct instance *instance;
	struct line_id id;
	struct line_target target;
	bool codeless; /* so no instruction has counted it */
};

struct builder {
	struct profile *profile;
	struct debuginfo *info;
	struct hash scopes, functions;
	struct traces traces;
	VEC(struct guess) guesses;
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
	/* GCC has split a function, and inlined the part back in. */
	if (caller && caller->name == name && !site.offset && dialect__is_gcc(b->profile->dialect))
		entry->instance = caller;
	else
		entry->instance = line_profile__instance(&b->profile->lines, caller, name, site);
	set_file(b, entry->instance, scope);
	return entry->instance;
}

/* NULL if a frame has no name. */
static struct line_count *line_of(struct builder *b, const struct scope *scope, u32 line,
				  u32 discriminator)
{
	struct instance *instance = instance_of(b, scope);

	return instance ? line_profile__line(&b->profile->lines, instance,
					     line_id_of(b, scope, line, discriminator)) :
			  NULL;
}

static void add_instruction(struct builder *b, struct function *function, const struct code *code)
{
	u64 vaddr = code->vaddr;
	const struct scope *scope = debuginfo__scope(b->info, function, vaddr);
	u64 weight = coverage__weight(&b->profile->coverage, vaddr);
	struct line_count *line;
	struct source_line at;
	u32 factor;

	if (!debuginfo__line(b->info, vaddr, &at))
		return;
	line = line_of(b, scope, at.line, at.discriminator);
	if (!line)
		return;
	instance__add_total(instance_of(b, scope), weight__round(weight) * code->insn.size);
	factor = dialect__discriminator(b->profile->dialect, at.discriminator).factor;
	/* clang drops the line of what it hoists, and its inference evens out what it copies. */
	if (dialect__is_gcc(b->profile->dialect))
		vec__push(&b->traces.all,
			  (struct trace){ line, at.column, factor, vaddr, code__traits(code) });
	else
		line->weight = MAX(line->weight, weight * factor);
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
		struct code code =
			code__over(b->profile->coverage.binary->code, range->start, range->end);

		while (code__next(&code))
			add_instruction(b, function, &code);
	}
	traces__settle(&b->traces, &b->profile->coverage, function);
	return entry->wanted ? function : NULL;
}

/* How many lines after this one have no instruction. 0 if they are too many to guess among. */
static u32 count_gap(const struct instance *instance, u32 offset)
{
	u32 next = UINT32_MAX;

	vec__for_each(line, &instance->lines)
		if ((*line)->id.offset > offset)
			next = MIN(next, (*line)->id.offset);
	vec__for_each(inlined, &instance->inlined)
		if ((*inlined)->site.offset > offset)
			next = MIN(next, (*inlined)->site.offset);
	return next - offset - 1 <= GAP_MAX ? next - offset - 1 : 0;
}

/*
 * An indirect call that stands for those of several lines has none. Each way to it comes from
 * the line that set up the arguments, or from a condition just above a line that has no code left.
 */
static void guess_lines(struct builder *b, struct function *function, const struct call *call,
			const char *callee)
{
	const struct coverage *coverage = &b->profile->coverage;
	u64 all = coverage__weight(coverage, call->from);
	struct approaches approaches __cleanup(vec__exit) = {};

	approaches__find(&approaches, coverage, function, call->from);
	vec__for_each(way, &approaches.all) {
		const struct scope *scope = debuginfo__scope(b->info, function, way->vaddr);
		struct guess guess = {
			.instance = instance_of(b, scope),
			.id = line_id_of(b, scope, way->line.line, way->line.discriminator),
			.target = { callee,
				    (unsigned __int128)call->weight * way->weight / (all ?: 1) },
		};

		if (!guess.instance || !guess.target.weight)
			continue;
		if (binary__insn(coverage->binary, way->vaddr).type != BRANCH_COND) {
			vec__push(&b->guesses, guess);
			continue;
		}
		/* clang looks for targets only where it has an indirect call. */
		for (u32 nr = count_gap(guess.instance, guess.id.offset); nr; nr--) {
			guess.id = (struct line_id){ guess.id.offset + 1, 0 };
			guess.codeless = true;
			vec__push(&b->guesses, guess);
		}
	}
}

static void add_guesses(struct builder *b)
{
	vec__for_each(guess, &b->guesses) {
		struct line_count *line =
			line_profile__line(&b->profile->lines, guess->instance, guess->id);

		line->weight += guess->codeless ? guess->target.weight : 0;
		line_count__add_target(line, guess->target.callee, guess->target.weight);
	}
}

static void add_call(struct builder *b, const struct call *call)
{
	struct function *function = call->through_stub ? NULL : visit_function(b, call->to);
	struct instance *callee = function ? instance_of(b, &function->scope) : NULL;
	struct function *caller = visit_function(b, call->from);
	struct line_count *line;
	struct source_line at;
	const char *name;

	if (name__is_part(call->callee))
		return;
	if (callee)
		callee->head += call->weight;
	/* GCC takes any target for that of an indirect call. */
	if (call->direct && dialect__is_gcc(b->profile->dialect))
		return;
	if (!caller || !debuginfo__line(b->info, call->from, &at))
		return;
	name = callee ? callee->name : name_of(b, call->callee);
	line = line_of(b, debuginfo__scope(b->info, caller, call->from), at.line, at.discriminator);
	if (line)
		line_count__add_target(line, name, call->weight);
	if (!at.line && !call->direct)
		guess_lines(b, caller, call, name);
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
	add_guesses(&b);
	vec__exit(&b.guesses);
	vec__exit(&b.traces);
	hash__exit(&b.scopes);
	hash__exit(&b.functions);
}
