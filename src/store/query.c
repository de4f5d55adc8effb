#include "store/query.h"

void query_release(sqlite3_stmt **stmt)
{
	if (!*stmt)
		return;
	sqlite3_reset(*stmt);
	sqlite3_clear_bindings(*stmt);
	*stmt = NULL;
}

sqlite3_stmt *query_start(struct db *db, const char *sql, const struct query_arg *args,
			  struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = db_cached(db, sql, err);

	for (int i = 0; stmt && args && args[i].type != ARG_END; i++) {
		int result =
			args[i].type == ARG_INT
				? sqlite3_bind_int64(stmt, i + 1, args[i].integer)
				: sqlite3_bind_text(stmt, i + 1, args[i].text, -1, SQLITE_STATIC);

		if (result != SQLITE_OK) {
			db_fail(sqlite3_db_handle(stmt), err);
			return NULL;
		}
	}
	return g_steal_pointer(&stmt);
}

enum query_step query_step(sqlite3_stmt *stmt, struct error *err)
{
	if (!stmt)
		return QUERY_FAILED;

	int result = sqlite3_step(stmt);

	if (result == SQLITE_ROW)
		return QUERY_ROW;
	if (result == SQLITE_DONE)
		return QUERY_DONE;
	db_fail(sqlite3_db_handle(stmt), err);
	return QUERY_FAILED;
}

bool query_find(sqlite3_stmt *stmt, const char *noun, const char *id, struct error *err)
{
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_DONE)
		return fail(err, ERR_NOT_FOUND, "No %s has the id %s.", noun, id);
	return step == QUERY_ROW;
}

bool query_run(struct db *db, const char *sql, const struct query_arg *args, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, args, err);

	return query_step(stmt, err) != QUERY_FAILED;
}

bool query_integer(struct db *db, const char *sql, const struct query_arg *args, int64_t *out,
		   struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, args, err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_FAILED)
		return false;
	*out = step == QUERY_ROW ? column_int(stmt, 0) : 0;
	return true;
}

bool query_exists(struct db *db, const char *sql, const struct query_arg *args, bool *out,
		  struct error *err)
{
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, args, err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_FAILED)
		return false;
	*out = step == QUERY_ROW;
	return true;
}

int column_choice(sqlite3_stmt *stmt, int column, const char *const *names)
{
	for (int i = 0; names[i]; i++) {
		if (!g_strcmp0(column_text(stmt, column), names[i]))
			return i;
	}
	g_error("unknown value in column %s", sqlite3_column_name(stmt, column));
}
