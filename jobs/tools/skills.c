#include "jobs/tools/skills.h"

#include "core/skill_choice.h"
#include "core/skill_version.h"
#include "jobs/blobs.h"
#include "jobs/ledger.h"
#include "jobs/sandbox/shelf.h"
#include "jobs/sandbox/transfer.h"

#define SHELF "/mnt/skills"
#define LINKS "/workspace/skills"

static const char preamble[] =
	"You have these skills. When a task fits one, first read its " SKILL_FILE " and follow it. "
	"Paths in that file are relative to its folder, which is read-only.";

bool skills_announce(struct db *db, int64_t session_pk, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = skill_choice_scan(db, session_pk, err);
	size_t size_before = out->len;
	enum query_step step;

	while ((step = query_step(row, err)) == QUERY_ROW) {
		const char *name = column_text(row, CHOSEN_NAME);

		if (column_int(row, CHOSEN_IS_DISABLED))
			continue;

		g_autofree char *description = g_strdup(column_text(row, CHOSEN_DESCRIPTION));

		if (out->len == size_before)
			g_string_append_printf(out, "%s%s", out->len ? "\n\n" : "", preamble);
		g_string_append_printf(out, "\n- %s (" SHELF "/%s/" SKILL_FILE "): %s", name, name,
				       g_strdelimit(description, "\r\n", ' '));
	}
	return step == QUERY_DONE;
}

/* The enabled ones, as struct skill_version. *label stays 0 if the session has none at all. */
static bool list_versions(int64_t session_pk, GArray *versions, uint64_t *label, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	auto_stmt sqlite3_stmt *row =
		ledger_read(&ledger, err) ? skill_choice_scan(ledger.db, session_pk, err) : NULL;
	enum query_step step;

	while ((step = query_step(row, err)) == QUERY_ROW) {
		struct skill_version version = { .pk = column_int(row, CHOSEN_VERSION_PK),
						 .blob_pk = column_int(row, CHOSEN_BLOB_PK) };
		bool is_enabled = !column_int(row, CHOSEN_IS_DISABLED);

		/* A session's versions are fixed, so only which are enabled has to show. */
		*label = *label * 3 + 1 + is_enabled;
		g_strlcpy(version.name, column_text(row, CHOSEN_NAME), sizeof(version.name));
		if (is_enabled)
			g_array_append_val(versions, version);
	}
	return step == QUERY_DONE;
}

static bool list_files(int64_t version_pk, GArray **out, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       skill_version_load_files(ledger.db, version_pk, out, err);
}

static bool add_version(const struct workbench *workbench, const struct shelf_draft *draft,
			const struct skill_version *version, struct error *err)
{
	g_autoptr(GArray) files = NULL;
	auto_fd int fd = -1;

	if (!list_files(version->pk, &files, err) ||
	    !blobs_open(version->blob_pk, workbench->wakeup, &fd, err))
		return false;
	for (unsigned i = 0; i < files->len; i++) {
		const struct skill_file *file = &g_array_index(files, struct skill_file, i);
		g_autofree char *path = g_build_filename(version->name, file->path, NULL);

		if (!shelf_add_range(draft, path, file->is_executable, fd, file->offset,
				     file->size_bytes, err))
			return false;
	}
	return true;
}

/* The link is a courtesy: the workspace is the agent's, and may have anything in the way. */
static bool add_link(struct sandbox *box, const char *name, struct error *err)
{
	g_autofree char *path = g_build_filename(LINKS, name, NULL);
	g_autofree char *target = g_build_filename(SHELF, name, NULL);

	return transfer_make_link(box, path, target, err) || err->kind != ERR_UNAVAILABLE;
}

static bool restock(const struct workbench *workbench, const GArray *versions, int64_t label,
		    struct error *err)
{
	auto_shelf_draft struct shelf_draft draft = { 0 };

	shelf_draft_init(&draft, workbench->session_id.text, SHELF, label);
	if (shelf_is_current(&draft))
		return true;
	if (!shelf_begin(&draft, err))
		return false;
	for (unsigned i = 0; i < versions->len; i++) {
		const struct skill_version *version =
			&g_array_index(versions, struct skill_version, i);

		if (!add_version(workbench, &draft, version, err) ||
		    !add_link(workbench->box, version->name, err))
			return fail_within(err, "Cannot mount the skill %s. ", version->name);
	}
	return shelf_commit(&draft, err);
}

bool skills_stock(struct workbench *workbench, struct error *err)
{
	if (workbench->has_skills_stocked)
		return true;

	g_autoptr(GArray) versions = g_array_new(false, false, sizeof(struct skill_version));
	uint64_t label = 0;

	workbench->has_skills_stocked =
		list_versions(workbench->session_pk, versions, &label, err) &&
		(!label || restock(workbench, versions, (int64_t)label, err));
	return workbench->has_skills_stocked;
}
