#include "core/skill_seed.h"

#include "base/emit.h"
#include "base/file.h"
#include "core/skill.h"
#include "core/skill_folder.h"
#include "core/skill_version.h"

enum outcome { UNCHANGED, CREATED, UPDATED, BROKEN };

struct seed {
	char *path, *folder; /* the latter as valid UTF-8 */
	char *skill_id, *digest;
	struct skill_package *package; /* stored, if it has changed */
	enum outcome outcome;
	struct error problem;
};

static void free_seed(void *data)
{
	struct seed *seed = data;

	g_free(seed->path);
	g_free(seed->folder);
	g_free(seed->skill_id);
	g_free(seed->digest);
	drop_package(&seed->package);
	g_free(seed);
}

static struct seed *add_seed(GPtrArray *seeds, const char *directory, const char *name)
{
	struct seed seed = { g_build_filename(directory, name, NULL),
			     .folder = g_utf8_make_valid(name, -1) };

	g_ptr_array_add(seeds, g_memdup2(&seed, sizeof(seed)));
	return seeds->pdata[seeds->len - 1];
}

static bool examine(struct seed *seed, GHashTable *folders_by_id, struct error *err)
{
	auto_package struct skill_package *package = skill_package_new();

	if (!g_file_test(seed->path, G_FILE_TEST_IS_DIR))
		return fail(err, ERR_INVALID,
			    "is not a folder. A skill is kept as skills/NAME/" SKILL_FILE ".");
	if (!skill_folder_read(seed->path, package, err))
		return false;
	seed->skill_id = g_strconcat("skill_", package->header.name, NULL);
	seed->digest = g_strdup(package->digest.hex);

	const char *rival = g_hash_table_lookup(folders_by_id, seed->skill_id);

	if (rival)
		return fail(err, ERR_INVALID, "Its name gives the id %s, which %s already has.",
			    seed->skill_id, rival);
	g_hash_table_insert(folders_by_id, seed->skill_id, seed->folder);
	return true;
}

/* A README is nothing to report, but a skill that was never unpacked or put in a folder is. */
static bool is_meant_as_skill(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);

	return *name != '.' && !skill_path_is_litter(name) &&
	       (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || file_has_extension(name, ".zip") ||
		!g_ascii_strcasecmp(name, SKILL_FILE));
}

static GPtrArray *examine_all(const char *directory)
{
	g_autoptr(GPtrArray) names = NULL;
	g_autoptr(GHashTable) folders_by_id = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *seeds = g_ptr_array_new_with_free_func(free_seed);
	struct error problem;

	if (!file_list_directory(directory, &names, &problem)) {
		struct seed *seed = add_seed(seeds, directory, ".");

		seed->outcome = BROKEN;
		seed->problem = problem;
		return seeds;
	}
	for (unsigned i = 0; i < names->len; i++) {
		if (!is_meant_as_skill(directory, names->pdata[i]))
			continue;

		struct seed *seed = add_seed(seeds, directory, names->pdata[i]);

		if (!examine(seed, folders_by_id, &seed->problem))
			seed->outcome = BROKEN;
	}
	return seeds;
}

bool skill_seed_check(const char *directory, struct error *err)
{
	g_autoptr(GPtrArray) seeds = examine_all(directory);

	for (unsigned i = 0; i < seeds->len; i++) {
		const struct seed *seed = seeds->pdata[i];

		if (seed->outcome == BROKEN)
			return fail(err, ERR_INVALID, "%s/%s: %s", directory, seed->folder,
				    seed->problem.message);
	}
	return true;
}

static bool compare(struct db *db, int64_t project, struct seed *seed, bool force,
		    struct error *err)
{
	static const char sql[] = "SELECT seed_digest = ?3, " SKILL_LATEST_PK
				  " FROM skill s WHERE project_id = ?1 AND id = ?2";
	auto_stmt sqlite3_stmt *row =
		query_start(db, sql, ARGS(project, seed->skill_id, seed->digest), err);
	enum query_step step = query_step(row, err);
	bool is_same = step == QUERY_ROW && column_int(row, 0);

	if (step == QUERY_ROW && column_int(row, 1))
		seed->outcome = is_same ? UNCHANGED : UPDATED;
	else
		seed->outcome = is_same && !force ? UNCHANGED : CREATED;
	return step != QUERY_FAILED;
}

/* If the folder has changed again since it was summed, the next reload imports it once more. */
static bool store(struct seed *seed, struct error *err)
{
	seed->package = skill_package_new();
	return skill_package_store(seed->package, err) &&
	       skill_folder_read(seed->path, seed->package, err);
}

GPtrArray *skill_seed_read(struct db *db, int64_t project, const char *directory, bool force)
{
	GPtrArray *seeds = examine_all(directory);

	for (unsigned i = 0; i < seeds->len; i++) {
		struct seed *seed = seeds->pdata[i];

		if (seed->outcome != BROKEN &&
		    (!compare(db, project, seed, force, &seed->problem) ||
		     (seed->outcome != UNCHANGED && !store(seed, &seed->problem))))
			seed->outcome = BROKEN;
	}
	return seeds;
}

static bool apply(struct db *db, int64_t project, struct seed *seed, struct error *err)
{
	static const char sql[] =
		"UPDATE skill SET seed_digest = ?3 WHERE project_id = ?1 AND id = ?2";

	/* Another reload may have come in between. */
	return compare(db, project, seed, true, err) &&
	       (seed->outcome == UNCHANGED ||
		(skill_create(db, project, seed->skill_id, NULL, seed->package, err) &&
		 query_run(db, sql, ARGS(project, seed->skill_id, seed->digest), err)));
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
		emit_text(out, "file", seed->folder);
		if (outcome == BROKEN)
			emit_text(out, "reason", seed->problem.message);
		else
			emit_text(out, "skill_id", seed->skill_id);
		emit_object_end(out);
	}
	emit_array_end(out);
}

bool skill_seed_apply(struct db *db, int64_t project, const GPtrArray *seeds, GString *report,
		      struct error *err)
{
	int64_t count;

	for (unsigned i = 0; i < seeds->len; i++) {
		struct seed *seed = seeds->pdata[i];

		if (seed->outcome != BROKEN && seed->package && !apply(db, project, seed, err))
			return false;
	}
	if (!skill_count(db, project, &count, err))
		return false;

	emit_int(report, "skills_loaded", count);
	emit_object(report, "skills");
	write_outcomes(report, "created", seeds, CREATED);
	write_outcomes(report, "updated", seeds, UPDATED);
	write_outcomes(report, "errors", seeds, BROKEN);
	emit_object_end(report);
	return true;
}
