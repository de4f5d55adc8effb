#include "core/import.h"

#include "base/emit.h"
#include "core/seed.h"
#include "core/skill_seed.h"

enum { SKILLS, AGENTS };

GPtrArray *import_read(struct db *db, int64_t project, const struct workspace_paths *paths,
		       bool force)
{
	GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	g_ptr_array_insert(seeds, SKILLS, skill_seed_read(db, project, paths->skills, force));
	g_ptr_array_insert(seeds, AGENTS, seed_read(paths->agents));
	return seeds;
}

bool import_apply(struct db *db, int64_t project, const GPtrArray *seeds, bool force,
		  GString *report, struct error *err)
{
	emit_object(report, NULL);
	emit_bool(report, "reloaded", true);
	/* Skills first, since agents name them. */
	if (!skill_seed_apply(db, project, seeds->pdata[SKILLS], report, err) ||
	    !seed_apply(db, project, seeds->pdata[AGENTS], force, report, err))
		return false;
	emit_object_end(report);
	return true;
}
