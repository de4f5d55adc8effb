#include "tests/unit/fixture.h"

#include <sys/mman.h>

#include "base/file.h"
#include "store/migrate.h"

struct fixture fixture_new(void)
{
	struct fixture fixture = { .directory = g_dir_make_tmp("ma-unit-XXXXXX", NULL) };
	struct error err;

	fixture.path = g_build_filename(fixture.directory, "data.db", NULL);
	fixture.commits = mmap(NULL, sizeof(*fixture.commits), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	commit_state_init(fixture.commits);
	assert_ok(db_open(fixture.path, fixture.commits, &fixture.db, &err));
	assert_ok(migrate(fixture.db, &err));
	return fixture;
}

void fixture_clear(struct fixture *fixture)
{
	struct error err;

	db_close(fixture->db);
	munmap(fixture->commits, sizeof(*fixture->commits));
	assert_ok(file_remove_tree(fixture->directory, &err));
	g_free(fixture->path);
	g_free(fixture->directory);
}
