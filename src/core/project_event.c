#include "core/project_event.h"

#include "base/clock.h"
#include "base/emit.h"
#include "base/id.h"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_json(out, NULL, column_text(row, 2));
}

const struct listing project_event_listing = {
	LISTING_SQL("SELECT pk, id, body FROM project_event WHERE project_id = :scope", "pk"),
	.locate = "SELECT pk FROM project_event WHERE project_id = ?1 AND id = ?2",
	.write_row = write_row,
};

bool project_event_append(struct db *db, int64_t project, const char *type, const char *members,
			  struct error *err)
{
	static const char sql[] =
		"INSERT INTO project_event (project_id, id, body) VALUES (?1, ?2, ?3)";
	g_autoptr(GString) body = g_string_new(NULL);
	struct id id = id_generate("pevt");

	emit_object(body, NULL);
	emit_text(body, "id", id.text);
	emit_text(body, "type", type);
	emit_members(body, members);
	emit_time(body, "created_at", clock_wall_ms());
	emit_object_end(body);
	return query_run(db, sql, ARGS(project, id.text, body->str), err);
}
