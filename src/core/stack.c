#include "core/stack.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/log.h"

enum { ARG_ROOT = 1, ARG_STATE, ARG_CONFIG, ARG_AGENTS, ARG_SKILLS, ARG_LOG, ARG_COUNT };

struct stack stack;

char **stack_command(const char *program, const struct workspace *workspace)
{
	const struct workspace_paths *paths = &workspace->paths;
	const char *argv[ARG_COUNT + 1] = {
		program,
		[ARG_ROOT] = paths->root,
		[ARG_STATE] = paths->state,
		[ARG_CONFIG] = paths->config,
		[ARG_AGENTS] = paths->agents,
		[ARG_SKILLS] = paths->skills,
		[ARG_LOG] = paths->log,
	};

	return g_strdupv((char **)argv);
}

void stack_join(const char *process, int argc, char **argv)
{
	stack.state = mmap(NULL, sizeof(*stack.state), PROT_READ | PROT_WRITE, MAP_SHARED,
			   STACK_FD_STATE, 0);
	if (argc != ARG_COUNT || stack.state == MAP_FAILED) {
		g_printerr("This program is run by `managed-agents start`.\n");
		exit(EXIT_FAILURE);
	}
	for (int fd = STACK_FD_STATE; fd < STACK_FD_END; fd++)
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	signal(SIGPIPE, SIG_IGN);
	/* Its memory statistics take a process-wide lock around every allocation. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, false);

	workspace_init(&stack.workspace, &(struct workspace_paths){ .root = argv[ARG_ROOT],
								    .state = argv[ARG_STATE],
								    .config = argv[ARG_CONFIG],
								    .agents = argv[ARG_AGENTS],
								    .skills = argv[ARG_SKILLS],
								    .log = argv[ARG_LOG] });
	log_open(process, stack.workspace.paths.log);
	log_follow_rotations(&stack.state->log_rotations);
}

struct db *stack_connect(void)
{
	struct error err;
	struct db *db;

	if (!db_open(stack.workspace.database, &stack.state->commits, &db, &err)) {
		log_error("%s", err.message);
		exit(EXIT_FAILURE);
	}
	return db;
}

char *stack_find_program(const char *name)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *here = g_path_get_dirname(self ?: "/");
	g_autofree char *relocated = g_canonicalize_filename("../libexec/" PACKAGE_TARNAME, here);
	const char *const directories[] = { here, relocated };

	for (size_t i = 0; i < G_N_ELEMENTS(directories); i++) {
		g_autofree char *path = g_build_filename(directories[i], name, NULL);

		if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
			return g_steal_pointer(&path);
	}
	return g_build_filename(PKGLIBEXECDIR, name, NULL);
}
