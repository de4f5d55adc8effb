#include "cli/server/janitor.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/log.h"

enum { EXIT_CHECKS = 100, EXIT_CHECK_US = 2000 };

/* Returns whether any process was there. */
static bool kill_groups(const pid_t *groups)
{
	bool any = false;

	for (int ward = 0; ward < WARD_COUNT; ward++)
		any |= groups[ward] > 0 && !kill(-groups[ward], SIGKILL);
	return any;
}

static void clear_up_after(int pipe, const char *directory)
{
	pid_t groups[WARD_COUNT] = { 0 };
	struct error err;

	setsid();
	prctl(PR_SET_NAME, "ma-janitor");
	signal(SIGTERM, SIG_IGN);
	/* systemd's cleaner of /tmp leaves a locked directory alone. */
	flock(open(directory, O_RDONLY | O_CLOEXEC), LOCK_SH);

	while (read(pipe, groups, sizeof(groups)) > 0)
		;
	/* Until they have gone they hold the port, which the next server will want. */
	for (int i = 0; i < EXIT_CHECKS && kill_groups(groups); i++)
		g_usleep(EXIT_CHECK_US);
	if (!file_remove_tree(directory, &err))
		log_warn("%s", err.message);
	_exit(EXIT_SUCCESS);
}

bool janitor_start(struct janitor *janitor, struct error *err)
{
	int ends[2];
	pid_t pid;

	*janitor = (struct janitor){ "/tmp/managed-agents-XXXXXX", .pipe = -1 };
	if (!mkdtemp(janitor->directory))
		return fail_errno(err, "Cannot create a directory in /tmp");
	if (pipe2(ends, O_CLOEXEC) || (pid = fork()) < 0)
		return fail_errno(err, "Cannot start a process");
	if (!pid) {
		close(ends[1]);
		clear_up_after(ends[0], janitor->directory);
	}
	close(ends[0]);
	janitor->pipe = ends[1];
	return true;
}

void janitor_watch(struct janitor *janitor, enum janitor_ward ward, pid_t group)
{
	janitor->groups[ward] = group;
	if (write(janitor->pipe, janitor->groups, sizeof(janitor->groups)) < 0)
		log_warn("The janitor has gone, so %s will be left behind.", janitor->directory);
}

void janitor_dismiss(struct janitor *janitor)
{
	drop_fd(&janitor->pipe);
}
