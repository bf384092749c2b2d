// SPDX-License-Identifier: GPL-2.0
#include "util/fdo/probe-counts.h"

#include "util/symbols/probes.h"

struct builder {
	struct profile *profile;
	struct debuginfo *info;
	struct probes probes;
};

/* All parts of a function count if one has run, so that the others' probes get their 0. */
static bool has_run(void *arg, u64 vaddr)
{
	struct builder *b = arg;
	const struct function *function;
	const struct symbol *symbol;

	if (hot_symbols__find(&b->profile->hot, vaddr))
		return true;
	symbol = symtab__find(binary__symtab(b->profile->coverage.binary), vaddr);
	function =
		symbol && name__is_part(symbol->raw) ? debuginfo__function(b->info, vaddr) : NULL;
	return function && hot_symbols__find(&b->profile->hot, function->ranges->start);
}

static struct instance *get_instance(struct builder *b, struct instance *caller, const char *name,
				     u32 site)
{
	struct instance *instance = line_profile__instance(&b->profile->lines, caller, name,
							   (struct line_id){ site, 0 });

	if (!instance->checksum)
		instance->checksum = probes__checksum(&b->probes, name);
	return instance;
}

/* NULL if a frame has no name. */
static struct instance *instance_of_probe(struct builder *b, const struct probe_scope *scope)
{
	struct instance *caller = scope->caller ? instance_of_probe(b, scope->caller) : NULL;

	if (!scope->name || !*scope->name || (scope->caller && !caller))
		return NULL;
	return get_instance(b, caller, scope->name, scope->site);
}

/* The same from DWARF. NULL also for what was not compiled with probes. */
static struct instance *instance_of_scope(struct builder *b, const struct scope *scope)
{
	struct instance *caller = scope->caller ? instance_of_scope(b, scope->caller) : NULL;
	const char *name = profile__scope_name(b->profile, scope);
	u32 site = probe__id_of_call(scope->call_discriminator);

	if (!name || (scope->caller && (!caller || !site)) || !probes__checksum(&b->probes, name))
		return NULL;
	return get_instance(b, caller, name, site);
}

/* The copies of a probe add up. */
static struct line_count *add_count(struct builder *b, struct instance *instance, struct line_id id,
				    u64 weight)
{
	struct line_count *line = line_profile__line(&b->profile->lines, instance, id);

	line->weight += weight;
	instance__add_total(instance, weight__round(weight));
	return line;
}

static struct function *hot_function(struct builder *b, u64 vaddr)
{
	return hot_symbols__find(&b->profile->hot, vaddr) ? debuginfo__function(b->info, vaddr) :
							    NULL;
}

static void add_call(struct builder *b, const struct call *call)
{
	struct function *callee = call->through_stub ? NULL : hot_function(b, call->to);
	struct function *caller = hot_function(b, call->from);
	struct instance *instance = callee ? instance_of_scope(b, &callee->scope) : NULL;
	const char *name = instance ? instance->name :
				      dialect__name(DIALECT_LLVM_PROBES, call->callee,
						    &b->profile->session->names);
	struct source_line at;
	struct line_id id = {};

	if (instance)
		instance->head += call->weight;
	if (!caller || !debuginfo__line(b->info, call->from, &at))
		return;
	id.offset = probe__id_of_call(at.discriminator);
	instance = id.offset ? instance_of_scope(b, debuginfo__scope(b->info, caller, call->from)) :
			       NULL;
	if (instance)
		line_count__add_target(add_count(b, instance, id, call->weight), name,
				       call->weight);
}

struct brbe_err *probe_counts__add(struct profile *profile)
{
	struct builder b = { .profile = profile,
			     .info = binary__debuginfo(profile->coverage.binary) };
	struct brbe_err *err = probes__read(&b.probes, profile->coverage.binary, has_run, &b);

	profile->lines.probes = true;
	vec__for_each(probe, &b.probes.all) {
		struct instance *instance = instance_of_probe(&b, probe->scope);

		if (instance)
			add_count(&b, instance, (struct line_id){ probe->id, probe->discriminator },
				  coverage__weight(&profile->coverage, probe->vaddr));
	}
	vec__for_each(call, &profile->calls.all)
		if (!name__is_part(call->callee))
			add_call(&b, call);
	probes__exit(&b.probes);
	return err;
}
