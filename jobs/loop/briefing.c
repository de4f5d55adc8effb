#include "jobs/loop/briefing.h"

#include <inttypes.h>

#include "core/memory_mount.h"
#include "core/resource.h"
#include "jobs/tools/skills.h"

static void begin_paragraph(GString *out, const char *text)
{
	g_string_append(out, out->len ? "\n\n" : "");
	g_string_append(out, text);
}

/* Attachments are named where they are attached, so that the prompt stays in the provider's cache.
 */
static bool write_files(const struct thread *thread, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = resource_scan_files(thread->db, thread->session_pk, err);
	bool is_first = true;
	enum query_step step;

	while ((step = query_step(stmt, err)) == QUERY_ROW) {
		const char *path = column_text(stmt, RESOURCE_PATH);

		if (g_str_has_prefix(path, RESOURCE_ATTACHMENTS "file_"))
			continue;
		if (is_first)
			begin_paragraph(out,
					"You have been given these files, which are read-only:");
		is_first = false;
		g_string_append_printf(out, "\n- " RESOURCE_UPLOADS "/%s (%" PRId64 " bytes)", path,
				       column_int(stmt, RESOURCE_SIZE));
	}
	return step == QUERY_DONE;
}

bool briefing_add(const struct thread *thread, json_object *agent, struct error *err)
{
	g_autoptr(GString) system = g_string_new(json_get_text(agent, "system"));
	size_t own_size = system->len;

	if (json_count(json_get(agent, "skills")) &&
	    !skills_announce(thread->db, thread->session_pk, system, err))
		return false;
	if (!write_files(thread, system, err) || !memory_mount_describe(thread, system, err))
		return false;
	if (system->len > own_size)
		json_object_object_add(agent, "system", json_object_new_string(system->str));
	return true;
}
