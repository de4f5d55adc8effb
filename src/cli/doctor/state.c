/* The checks of what the workspace holds. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/doctor/checks.h"
#include "core/stack.h"
#include "store/migrate.h"

#define RESTORE_DATABASE                                                                           \
	"If it is damaged, stop the server, keep a copy of the data directory, and restore a "     \
	"backup or try `sqlite3 data.db .recover`."

struct finding check_config(struct patient *patient)
{
	const struct workspace_paths *paths = &patient->workspace.paths;
	struct error err;

	if (patient->is_out_of_reach)
		return FOUND_OUT_OF_REACH;
	if (!config_read(paths->config, &patient->config, &err))
		return FOUND_FAILED("Correct the file. The server does not start until then.", "%s",
				    err.message);
	if (g_file_test(paths->config, G_FILE_TEST_EXISTS))
		return FOUND_OK("%s is valid.", paths->config);
	if (g_file_test(patient->workspace.database, G_FILE_TEST_EXISTS))
		return FOUND_OK("There is no %s, and none is needed.", paths->config);
	return FOUND_WARNING("Give --workspace, or run `managed-agents init`.",
			     "%s is not a workspace.", paths->root);
}

static bool find_no_damage(struct db *db, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, "PRAGMA quick_check(1)", NULL, err);

	if (query_step(stmt, err) == QUERY_FAILED)
		return false;

	g_autofree char *verdict = g_strdelimit(g_strdup(column_text(stmt, 0) ?: ""), "\n", ' ');

	return !strcmp(verdict, "ok") || fail(err, ERR_INTERNAL, "It is damaged: %s", verdict);
}

/* What a first start would make, for the later checks to read. */
static bool open_empty_database(struct patient *patient, struct error *err)
{
	g_autofree char *path = g_build_filename(patient->scratch, "empty.db", NULL);

	g_clear_pointer(&patient->db, db_close);
	commit_state_init(&stack.state->commits);
	return db_open(path, &stack.state->commits, &patient->db, err) && migrate(patient->db, err);
}

/* *format stays 0 if there is no database yet. */
static bool open_database(struct patient *patient, int64_t *format, struct error *err)
{
	const char *path = patient->workspace.database;

	if (access(path, F_OK) && errno == ENOENT)
		return open_empty_database(patient, err);
	return db_open(path, NULL, &patient->db, err) &&
	       migrate_read_format(patient->db, format, err) &&
	       (*format ? find_no_damage(patient->db, err) : open_empty_database(patient, err));
}

struct finding check_database(struct patient *patient)
{
	int64_t format = 0;
	struct error err;

	if (patient->is_out_of_reach && !patient->runtime)
		return FOUND_OUT_OF_REACH;
	if (patient->is_out_of_reach ? !check_on_server("storage.metadata", &err)
				     : !open_database(patient, &format, &err)) {
		g_clear_pointer(&patient->db, db_close);
		return FOUND_FAILED(RESTORE_DATABASE, "%s", err.message);
	}
	if (!format && !patient->is_out_of_reach)
		return FOUND_OK("There is none yet. The first start makes it.");
	return FOUND_OK("SQLite found no damage.");
}

struct finding check_key_ring(struct patient *patient)
{
	struct error err;
	struct stat file;

	if (patient->is_out_of_reach)
		return FOUND_OUT_OF_REACH;
	if (!patient->db)
		return FOUND_SKIPPED("It needs the database.");
	/* A running server may have the key in an environment that this shell lacks. */
	if (!keyring_try(patient->db, &err)) {
		g_clear_pointer(&patient->db, db_close);
		return FINDING(patient->server_pid ? VERDICT_WARNING : VERDICT_FAILED,
			       "See to that before the next start.", "%s", err.message);
	}
	if (!stat(patient->workspace.keys, &file) && file.st_mode & (S_IRWXG | S_IRWXO))
		return FOUND_WARNING(
			"Run `chmod 600` on it, and then `managed-agents secrets rotate`.",
			"%s is open to other users.", patient->workspace.keys);
	return FOUND_OK("No stored secret lacks its key.");
}
