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

static void clear_up_after(int pipe, const char *directory)
{
	pid_t group = 0;
	struct error err;

	setsid();
	prctl(PR_SET_NAME, "ma-janitor");
	signal(SIGTERM, SIG_IGN);
	/* systemd's cleaner of /tmp leaves a locked directory alone. */
	flock(open(directory, O_RDONLY | O_CLOEXEC), LOCK_SH);

	while (read(pipe, &group, sizeof(group)) > 0)
		;
	/* Until they have gone they hold the port, which the next server will want. */
	for (int i = 0; group > 0 && i < EXIT_CHECKS && !kill(-group, SIGKILL); i++)
		g_usleep(EXIT_CHECK_US);
	if (!file_remove_tree(directory, &err))
		log_warn("%s", err.message);
	_exit(EXIT_SUCCESS);
}

bool janitor_start(struct janitor *janitor, struct error *err)
{
	int ends[2];
	pid_t pid;

	*janitor = (struct janitor){ "/tmp/managed-agents-XXXXXX", -1 };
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

void janitor_watch(const struct janitor *janitor, pid_t group)
{
	if (write(janitor->pipe, &group, sizeof(group)) < 0)
		log_warn("The janitor has gone, so %s will be left behind.", janitor->directory);
}

void janitor_dismiss(struct janitor *janitor)
{
	drop_fd(&janitor->pipe);
}
