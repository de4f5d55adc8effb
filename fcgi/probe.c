#include "fcgi/probe.h"

#include <string.h>
#include <sys/statvfs.h>

#include "base/clock.h"
#include "core/check.h"
#include "core/memory_version.h"
#include "core/stack.h"
#include "store/query.h"

enum { MAX_RUNNER_SILENCE_MS = 10000 };

bool probe_runner(void)
{
	return clock_steady_ms() - stack.state->runner_beat_ms <= MAX_RUNNER_SILENCE_MS;
}

int64_t probe_free_bytes(void)
{
	struct statvfs disk;

	if (statvfs(stack.workspace.paths.state, &disk) || !disk.f_blocks)
		return INT64_MAX;
	return (int64_t)(disk.f_bavail * disk.f_frsize);
}

static void write_result(GString *out, const char *area, struct check check)
{
	check_write_report(out, area, &check, 1);
}

static struct check check_engine(void)
{
	if (probe_runner())
		return (struct check){ "engine_available", "ok", "The job runner is running." };
	return (struct check){ "engine_available", "failed", "The job runner is not running." };
}

static struct check check_sandbox(void)
{
	if (!stack.state->sandbox_probed)
		return (struct check){ "sandbox_available", "skipped",
				       "The job runner has not tried one yet." };
	if (*stack.state->sandbox_problem)
		return (struct check){ "sandbox_available", "failed",
				       stack.state->sandbox_problem };
	return (struct check){ "sandbox_available", "ok",
			       "A sandbox worked when the job runner started." };
}

static bool probe_database(struct db *db, const char *area, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, "PRAGMA quick_check(1)", NULL, err);

	if (query_step(stmt, err) == QUERY_FAILED)
		return false;

	const char *verdict = column_text(stmt, 0);
	bool sound = !g_strcmp0(verdict, "ok");

	write_result(out, area,
		     (struct check){ "sqlite_quick_check", sound ? "ok" : "failed",
				     sound ? "SQLite found no damage." : verdict });
	return true;
}

static bool probe_memory(struct db *db, json_object *section, GString *out, struct error *err)
{
	struct memory_audit audit;

	if (!json_get_bool(section, "enabled")) {
		write_result(out, "memory",
			     (struct check){ "memory_enabled", "skipped",
					     "Memory is off, so no session can attach a store." });
		return true;
	}
	if (!memory_version_audit(db, &audit, err))
		return false;

	g_autofree char *message = g_strdup_printf(
		"Read back the latest versions: %d sound, %d damaged.", audit.sound, audit.damaged);

	write_result(out, "memory",
		     (struct check){ "sqlite_memory", audit.damaged ? "failed" : "ok", message });
	return true;
}

bool probe_area(struct db *db, const char *area, json_object *settings, GString *out,
		struct error *err)
{
	if (!strcmp(area, "memory"))
		return probe_memory(db, json_get(settings, area), out, err);
	if (!strcmp(area, "storage.metadata"))
		return probe_database(db, area, out, err);
	if (!strcmp(area, "loop_engine"))
		write_result(out, area, check_engine());
	else
		write_result(out, area, check_sandbox());
	return true;
}
