/* The checks of what the machine must offer. */
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#include "base/file.h"
#include "cli/doctor/checks.h"
#include "cli/server/nginx.h"
#include "core/stack.h"

enum {
	LEAST_OPEN_FILES = 1024,
	ENOUGH_OPEN_FILES = 16384,
	LEAST_PROCESSES = 256,
	ENOUGH_PROCESSES = 2048,
	LEAST_FREE_BYTES = 64 << 20,
	ENOUGH_FREE_BYTES = 1 << 30,
};

/* Fails with the start of what it wrote to standard error. Of `child` it takes the descriptors. */
static bool try_program(char **argv, const struct child *child, struct error *err)
{
	g_autoptr(GError) problem = NULL;
	char complaint[sizeof(err->message)] = "";
	int targets[CHILD_MAX_FDS], status;
	auto_fd int output = memfd_create("complaint", MFD_CLOEXEC);
	GPid pid;

	for (int i = 0; i < CHILD_MAX_FDS; i++)
		targets[i] = CHILD_FIRST_FD + i;
	if (!g_spawn_async_with_pipes_and_fds(
		    NULL, (const char *const *)argv, NULL,
		    G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, -1, -1,
		    output, child->fds, targets, child->fd_count, &pid, NULL, NULL, NULL, &problem))
		return fail(err, ERR_INTERNAL, "%s", problem->message);
	if (waitpid(pid, &status, 0) == pid && !status)
		return true;
	return fail(err, ERR_INTERNAL, "%s",
		    pread(output, complaint, sizeof(complaint) - 1, 0) > 0
			    ? g_strstrip(g_strdelimit(complaint, "\n", ' '))
			    : "It failed, and gave no reason.");
}

/* Has nginx test the configuration that `start` would give it. */
static bool try_nginx(const char *directory, struct error *err)
{
	struct listener listener;
	struct child nginx;
	struct nginx_upstreams upstreams;
	auto_workspace struct workspace workspace = { 0 };

	/* One of its own, so as to touch nothing of a server that is running. */
	workspace_init(&workspace, &(struct workspace_paths){ .root = (char *)directory });
	if (!workspace_make_state(&workspace, err) ||
	    !listener_open_tcp("127.0.0.1", 0, &listener, err))
		return false;

	G_GNUC_UNUSED auto_fd int closed_on_return = listener.fd;

	if (!nginx_prepare(&workspace, directory, &listener, &nginx, &upstreams, err))
		return false;
	close(upstreams.pool);
	close(upstreams.intake);

	unsigned count = g_strv_length(nginx.argv);
	g_auto(GStrv) argv = g_renew(char *, nginx.argv, count + 2);

	argv[count] = g_strdup("-tq");
	argv[count + 1] = NULL;
	return try_program(argv, &nginx, err);
}

struct finding check_nginx(struct patient *patient)
{
	g_autofree char *directory = g_build_filename(patient->scratch, "nginx", NULL);
	struct error err;

	if (patient->is_out_of_reach)
		return FOUND_OUT_OF_REACH;
	if (!try_nginx(directory, &err))
		return FOUND_FAILED(
			"Install nginx 1.19.5 or later, as with `apt-get install nginx`.", "%s",
			err.message);
	return FOUND_OK("It accepts the server's configuration.");
}

struct finding check_isolation(struct patient *patient)
{
	const char *servers_problem = json_get_text(patient->runtime, "sandbox_problem");
	g_autofree char *program = stack_find_program("ma-sandbox-trial");
	struct error err;

	if (!patient->is_out_of_reach &&
	    !try_program((char *[]){ program, (char *)patient->scratch, NULL },
			 &(struct child){ 0 }, &err))
		return FOUND_FAILED(
			"Install bubblewrap and allow unprivileged user namespaces. Until "
			"then, every tool call fails.",
			"%s", err.message);
	if (servers_problem)
		return FOUND_FAILED("Put that right where the server runs, and restart it.",
				    "In the server: %s", servers_problem);
	if (!patient->is_out_of_reach)
		return FOUND_OK("A bubblewrap sandbox started.");
	return patient->runtime ? FOUND_OK("A sandbox started in the server.") : FOUND_OUT_OF_REACH;
}

/* The running server's, and else those that one would get from this shell. */
static struct rlimit read_limit(const struct patient *patient, __rlimit_resource_t resource)
{
	struct rlimit limit;

	if (prlimit(patient->server_pid, resource, NULL, &limit))
		getrlimit(resource, &limit);
	return limit;
}

struct finding check_limits(struct patient *patient)
{
	/* The server raises its own limit on files as far as it may. */
	uint64_t files = read_limit(patient, RLIMIT_NOFILE).rlim_max;
	uint64_t processes = read_limit(patient, RLIMIT_NPROC).rlim_cur;

	if (patient->is_out_of_reach)
		return FOUND_OUT_OF_REACH;
	if (processes < ENOUGH_PROCESSES && files >= LEAST_OPEN_FILES)
		return FINDING(
			processes < LEAST_PROCESSES ? VERDICT_FAILED : VERDICT_WARNING,
			"Raise it to 8192 or more: `ulimit -u`, or LimitNPROC= under systemd.",
			"Only %" PRIu64 " processes and threads may run.", processes);
	if (files < ENOUGH_OPEN_FILES)
		return FINDING(
			files < LEAST_OPEN_FILES ? VERDICT_FAILED : VERDICT_WARNING,
			"Raise it to 65536 or more: `ulimit -Hn`, or LimitNOFILE= under systemd.",
			"Only %" PRIu64 " files may be open, and a stream takes two.", files);
	return FOUND_OK("%" PRIu64
			" files may be open, and there is room for %d processes or more.",
			files, ENOUGH_PROCESSES);
}

static struct finding judge_space(uint64_t free_bytes)
{
	g_autofree char *size = g_format_size(free_bytes);

	if (free_bytes >= ENOUGH_FREE_BYTES)
		return FOUND_OK("%s is free.", size);
	return FINDING(free_bytes < LEAST_FREE_BYTES ? VERDICT_FAILED : VERDICT_WARNING,
		       "Free some space, delete old sessions, or move the state with --data-dir.",
		       "Only %s is free.", size);
}

struct finding check_disk(struct patient *patient)
{
	const struct workspace_paths *paths = &patient->workspace.paths;
	struct statvfs disk;

	if (patient->is_out_of_reach)
		return patient->runtime
			       ? judge_space(json_get_int(patient->runtime, "disk_free_bytes"))
			       : FOUND_OUT_OF_REACH;

	const char *path =
		g_file_test(paths->state, G_FILE_TEST_EXISTS) ? paths->state : paths->root;

	if (access(path, R_OK | W_OK | X_OK) || statvfs(path, &disk))
		return FOUND_FAILED("Run the server as the owner of that directory, on a disk that "
				    "can be written to.",
				    "%s cannot be used: %m.", path);
	return judge_space((uint64_t)disk.f_bavail * disk.f_frsize);
}
