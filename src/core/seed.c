#include "core/seed.h"

#include <string.h>

#include "base/document.h"
#include "base/emit.h"
#include "base/file.h"
#include "base/id.h"
#include "core/agent.h"
#include "core/definition.h"

enum { MAX_SLUG_LENGTH = 64 };

enum outcome { UNCHANGED, CREATED, UPDATED, CONFLICT, BROKEN };

struct seed {
	char *file; /* the name within the folder, as valid UTF-8 */
	struct document doc;
	struct id agent_id;
	enum outcome outcome;
	struct error problem; /* for CONFLICT and BROKEN */
};

static void free_seed(void *data)
{
	struct seed *seed = data;

	g_free(seed->file);
	document_clear(&seed->doc);
	g_free(seed);
}

static struct id id_from_name(const char *name)
{
	g_autoptr(GRegex) others = g_regex_new("[^a-z0-9_-]+", 0, 0, NULL);
	g_autofree char *lower = g_ascii_strdown(name, -1);
	g_autofree char *joined = g_regex_replace_literal(others, lower, -1, 0, "_", 0, NULL);
	char *slug = joined + strspn(joined, "_");

	while (g_str_has_suffix(slug, "_"))
		slug[strlen(slug) - 1] = '\0';

	if (g_str_is_ascii(name) && strlen(slug) <= MAX_SLUG_LENGTH) {
		g_autofree char *id = g_strconcat("agent_", *slug ? slug : "untitled", NULL);

		return id_from(id);
	}

	/* The slug has lost part of the name, and could be another name's as well. */
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
	g_autofree char *id =
		g_strdup_printf("agent_%.*s%s%.8s", MAX_SLUG_LENGTH, slug, *slug ? "_" : "", hash);

	return id_from(id);
}

/* People keep their anchors under a key of their own, such as `defaults:`. */
static void drop_anchor_holders(struct document *doc)
{
	GHashTableIter keys;
	void *key;

	if (!doc->anchored)
		return;
	for (g_hash_table_iter_init(&keys, doc->anchored);
	     g_hash_table_iter_next(&keys, &key, NULL);) {
		if (!field_find(definition_create_fields, key))
			json_object_object_del(doc->root, key);
	}
}

static bool validate(struct seed *seed, GHashTable *files_by_id, struct error *err)
{
	g_autoptr(GString) scratch = g_string_new(NULL);
	json_object *root = seed->doc.root;

	drop_anchor_holders(&seed->doc);
	metadata_coerce(root);
	if (!field_decode(definition_create_fields, root, NULL, err) ||
	    !definition_write(scratch, "", 1, NULL, root, err) ||
	    !metadata_merge(NULL, json_get(root, "metadata"), scratch, err))
		return false;

	seed->agent_id = id_from_name(json_get_text(root, "name"));
	const char *rival = g_hash_table_lookup(files_by_id, seed->agent_id.text);

	if (rival)
		return fail_field(err, "name", "gives the id %s, which %s already has.",
				  seed->agent_id.text, rival);
	g_hash_table_insert(files_by_id, seed->agent_id.text, seed->file);
	return true;
}

static struct seed *read_seed(const char *directory, const char *name, GHashTable *files_by_id)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	struct seed *seed = g_new0(struct seed, 1);

	seed->file = g_utf8_make_valid(name, -1);
	if (!document_load(&seed->doc, path, &seed->problem) ||
	    !validate(seed, files_by_id, &seed->problem)) {
		document_locate(&seed->doc, &seed->problem);
		seed->outcome = BROKEN;
	}
	return seed;
}

static bool is_seed_name(const char *name)
{
	return name[0] != '.' &&
	       (file_has_extension(name, ".yaml") || file_has_extension(name, ".yml") ||
		file_has_extension(name, ".json"));
}

GPtrArray *seed_read(const char *directory)
{
	g_autoptr(GPtrArray) names = NULL;
	g_autoptr(GHashTable) files_by_id = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *seeds = g_ptr_array_new_with_free_func(free_seed);
	struct seed folder = { .outcome = BROKEN };

	if (!file_list_directory(directory, &names, &folder.problem)) {
		folder.file = g_strdup(".");
		g_ptr_array_add(seeds, g_memdup2(&folder, sizeof(folder)));
		return seeds;
	}
	for (unsigned i = 0; i < names->len; i++) {
		if (is_seed_name(names->pdata[i]))
			g_ptr_array_add(seeds, read_seed(directory, names->pdata[i], files_by_id));
	}
	return seeds;
}

bool seed_check(const char *directory, struct error *err)
{
	g_autoptr(GPtrArray) seeds = seed_read(directory);

	for (unsigned i = 0; i < seeds->len; i++) {
		const struct seed *seed = seeds->pdata[i];

		if (seed->outcome == BROKEN)
			return fail(err, ERR_INVALID, "%s/%s: %s", directory, seed->file,
				    seed->problem.message);
	}
	return true;
}

/* Whether the file says what it said when it was last imported. */
static bool is_unchanged(struct db *db, int64_t project, const struct agent *agent,
			 const struct seed *seed, bool *out, struct error *err)
{
	auto_agent struct agent imported = { 0 };

	return agent_load(db, project, agent->id, agent->seed_version, &imported, err) &&
	       agent_matches(&imported, seed->doc.root, out, err);
}

/* To name an archived preset or a missing skill is this file's fault alone. */
static bool may_change(struct db *db, const struct agent *agent, struct seed *seed)
{
	g_autoptr(GString) snapshot = g_string_new(NULL);

	if (agent_check(db, agent, seed->doc.root, snapshot, &seed->problem))
		return true;
	document_locate(&seed->doc, &seed->problem);
	seed->outcome = BROKEN;
	return false;
}

static bool reconcile(struct db *db, int64_t project, const struct agent *agent, struct seed *seed,
		      bool force, struct error *err)
{
	bool current, unchanged;

	if (!agent_matches(agent, seed->doc.root, &current, err) ||
	    !is_unchanged(db, project, agent, seed, &unchanged, err))
		return false;
	if (current)
		return agent_mark_seeded(db, project, agent->id, err);
	if (unchanged)
		return true;

	if (agent->archived || (agent->version != agent->seed_version && !force)) {
		seed->outcome = CONFLICT;
		error_set(&seed->problem, ERR_CONFLICT, NULL, "the file changed, but %s %s.",
			  agent->id,
			  agent->archived ? "is archived; give the agent a new name"
					  : "was edited through the API since it was imported, and "
					    "that edit is kept; `reload --force` takes the file's");
		return true;
	}
	if (!may_change(db, agent, seed))
		return true;
	seed->outcome = UPDATED;
	return agent_replace(db, agent, seed->doc.root, err) &&
	       agent_mark_seeded(db, project, agent->id, err);
}

static bool apply(struct db *db, int64_t project, struct seed *seed, bool force, struct error *err)
{
	auto_agent struct agent agent = { 0 };
	const char *id = seed->agent_id.text;

	if (agent_load(db, project, id, 0, &agent, err))
		return reconcile(db, project, &agent, seed, force, err);
	if (err->kind != ERR_NOT_FOUND)
		return false;
	if (!may_change(db, &(struct agent){ .project = project }, seed))
		return true;
	seed->outcome = CREATED;
	return agent_create(db, project, id, seed->doc.root, err) &&
	       agent_mark_seeded(db, project, id, err);
}

static void write_outcomes(GString *out, const char *key, const GPtrArray *seeds,
			   enum outcome outcome)
{
	emit_array(out, key);
	for (unsigned i = 0; i < seeds->len; i++) {
		const struct seed *seed = seeds->pdata[i];

		if (seed->outcome != outcome)
			continue;
		emit_object(out, NULL);
		emit_text(out, "file", seed->file);
		if (outcome != BROKEN)
			emit_text(out, "agent_id", seed->agent_id.text);
		if (*seed->problem.message)
			emit_text(out, "reason", seed->problem.message);
		if (*seed->problem.field)
			emit_text(out, "field", seed->problem.field);
		emit_object_end(out);
	}
	emit_array_end(out);
}

bool seed_apply(struct db *db, int64_t project, const GPtrArray *seeds, bool force, GString *report,
		struct error *err)
{
	int64_t count;

	for (unsigned i = 0; i < seeds->len; i++) {
		struct seed *seed = seeds->pdata[i];

		if (seed->outcome != BROKEN && !apply(db, project, seed, force, err))
			return false;
	}
	if (!agent_count(db, project, &count, err))
		return false;

	emit_int(report, "agents_loaded", count);
	write_outcomes(report, "created", seeds, CREATED);
	write_outcomes(report, "updated", seeds, UPDATED);
	write_outcomes(report, "conflicts", seeds, CONFLICT);
	write_outcomes(report, "errors", seeds, BROKEN);
	return true;
}
