#include <sys/stat.h>
#include <sys/wait.h>

#include "store/migrate.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

static void add_project(struct db *db, size_t name_bytes)
{
	g_autofree char *name = g_strnfill(name_bytes, 'x');
	struct error err;

	assert_ok(db_begin_write(db, &err));
	assert_ok(query_run(db, "INSERT INTO project (name) VALUES (?1)", ARGS(name), &err));
	assert_ok(db_commit(db, &err));
}

static int64_t count_projects(struct db *db)
{
	struct error err;
	int64_t count;

	assert_ok(query_integer(db, "SELECT count(*) FROM project", NULL, &count, &err));
	return count;
}

TEST(commit, is_not_synced_until_someone_waits_and_one_flush_covers_all)
{
	auto_fixture struct fixture fixture = fixture_new();
	const struct commit_state *commits = fixture.commits;

	db_await_durable(fixture.db);
	add_project(fixture.db, 1);
	add_project(fixture.db, 1);
	g_assert_cmpuint(commits->committed, ==, commits->synced + 2);
	db_await_durable(fixture.db);
	g_assert_cmpuint(commits->committed, ==, commits->synced);
}

TEST(commit, survives_a_writer_that_dies_holding_every_lock)
{
	auto_fixture struct fixture fixture = fixture_new();
	pid_t writer = fork();

	if (!writer) {
		commit_lock_writer(fixture.commits);
		commit_begin_publish(fixture.commits);
		pthread_mutex_lock(&fixture.commits->flush_lock);
		_exit(0);
	}
	waitpid(writer, NULL, 0);
	g_assert_cmpint(fixture.commits->writer_pid, ==, writer);
	add_project(fixture.db, 1);
	db_await_durable(fixture.db);
	g_assert_cmpint(count_projects(fixture.db), ==, 2);
}

TEST(commit, exits_and_asks_for_recovery_when_a_sync_fails)
{
	auto_fixture struct fixture fixture = fixture_new();
	pid_t writer = fork();
	int status;

	if (!writer) {
		close(STDERR_FILENO);
		commit_await_durable(fixture.commits, -1);
		_exit(0);
	}
	waitpid(writer, &status, 0);
	g_assert_cmpint(WEXITSTATUS(status), ==, 1);
	g_assert_true(fixture.commits->sync_failed);
	g_assert_cmpuint(fixture.commits->synced, <, fixture.commits->committed);
}

TEST(db, rolls_back_a_transaction_that_leaves_its_scope)
{
	auto_fixture struct fixture fixture = fixture_new();
	struct error err;

	{
		auto_txn struct db *txn = db_begin_write(fixture.db, &err);

		assert_ok(query_run(txn, "INSERT INTO project (name) VALUES ('x')", NULL, &err));
	}
	g_assert_cmpint(count_projects(fixture.db), ==, 1);
	g_assert_cmpint(fixture.commits->writer_pid, ==, 0);
}

TEST(db, keeps_its_log_bounded)
{
	auto_fixture struct fixture fixture = fixture_new();
	g_autofree char *log = g_strconcat(fixture.path, "-wal", NULL);
	struct stat status;

	for (int i = 0; i < 400; i++)
		add_project(fixture.db, 100000);
	g_assert_cmpint(stat(log, &status), ==, 0);
	g_assert_cmpint(status.st_size, <, 10 << 20);
}

TEST(migrate, refuses_a_database_from_a_later_release)
{
	auto_fixture struct fixture fixture = fixture_new();
	struct error err;

	assert_ok(migrate(fixture.db, &err));
	assert_ok(db_run_script(fixture.db, "PRAGMA user_version = 999", &err));
	g_assert_false(migrate(fixture.db, &err));
	assert_contains(err.message, "Upgrade");
}
