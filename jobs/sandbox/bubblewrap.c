#include "jobs/sandbox/bubblewrap.h"

#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "base/identity.h"
#include "core/memory_mount.h"
#include "core/resource.h"
#include "core/stack.h"
#include "jobs/sandbox/seccomp_filter.h"
#include "jobs/sandbox/shelf.h"

#define TOOLSERVER_TARGET "/run/toolserver"
#define STAGED_SESSION "/tmp/session"
#define STAGED_TOOLSERVER "/tmp/toolserver"
#define SCRATCH_BYTES "1073741824"

const struct sandbox_mount sandbox_mounts[] = {
	{ "workspace", "/workspace" },
	{ "home", "/home/agent" },
	{ "outputs", SANDBOX_OUTPUTS },
	{ 0 },
};

/* Of /etc, only what programs need in order to run: the rest is the host's business. */
static const char system_paths[] =
	"{/usr,/bin,/sbin,/lib,/lib32,/lib64,/etc/{alternatives,fonts,java-*,ld.so.cache,localtime,"
	"mime.types,os-release,protocols,services,ssl/certs,ssl/openssl.cnf}}";

static const char *const made_files[][2] = {
	{ "/etc/passwd", "agent:x:1000:1000::/home/agent:/bin/bash\n"
			 "nobody:x:65534:65534::/:/bin/false\n" },
	{ "/etc/group", "agent:x:1000:\nnogroup:x:65534:\n" },
	{ "/etc/gitconfig", "[user]\nname = Agent\nemail = agent@sandbox.invalid\n" },
	{ "/etc/hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n" },
};

/* All of it: bubblewrap passes its environment on. Nothing in it may wait for a person. */
static const char *const environment[] = {
	"PATH=/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin",
	"HOME=/home/agent",
	"USER=agent",
	"SHELL=/bin/bash",
	"LANG=C.UTF-8",
	"TERM=dumb",
	"PAGER=cat",
	"GIT_PAGER=cat",
	"EDITOR=true",
	"GIT_EDITOR=true",
	"GIT_TERMINAL_PROMPT=0",
	NULL,
};

static struct {
	char *program, *toolserver;
	GPtrArray *args;
	int filter_fd;
} common;

static void add_args(const char *const *args)
{
	for (; *args; args++)
		g_ptr_array_add(common.args, g_strdup(*args));
}
#define ADD(...) add_args((const char *const[]){ __VA_ARGS__, NULL })

static bool is_within(const char *path, const char *directory)
{
	return g_str_has_prefix(path, directory) && path[strlen(directory)] == '/';
}

/* A workspace can be below a system directory, as in /usr/src/app. */
static void hide_private_paths(const char *shown)
{
	const struct workspace_paths *paths = &stack.workspace.paths;
	const char *const private[] = { paths->config, paths->log,  paths->agents,   paths->skills,
					paths->state,  paths->root, g_get_home_dir() };

	for (size_t i = 0; i < G_N_ELEMENTS(private); i++) {
		g_autofree char *path = realpath(private[i], NULL);
		bool covered = false;

		if (!path || !is_within(path, shown))
			continue;
		for (size_t j = 0; j < G_N_ELEMENTS(private); j++) {
			g_autofree char *other = realpath(private[j], NULL);

			covered |= other && is_within(other, shown) && is_within(path, other);
		}
		if (covered)
			continue;
		if (g_file_test(path, G_FILE_TEST_IS_DIR))
			ADD("--tmpfs", path, "--remount-ro", path);
		else
			ADD("--ro-bind", "/dev/null", path);
	}
}

static void add_system_paths(void)
{
	glob_t found = { 0 };

	glob(system_paths, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		g_autofree char *link = g_file_read_link(path, NULL);

		if (link) {
			ADD("--symlink", link, path);
		} else {
			ADD("--ro-bind", path, path);
			hide_private_paths(path);
		}
	}
	globfree(&found);
}

bool bubblewrap_prepare(struct error *err)
{
	common.program = g_find_program_in_path("bwrap");
	common.toolserver = stack_find_program("ma-toolserver");
	common.args = g_ptr_array_new_with_free_func(g_free);
	ADD("--unshare-all", "--unshare-user", "--as-pid-1", "--die-with-parent", "--new-session");
	ADD("--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--chdir", "/workspace");
	add_system_paths();
	ADD("--proc", "/proc", "--dev", "/dev");
	ADD("--size", SCRATCH_BYTES, "--tmpfs", "/tmp", "--size", SCRATCH_BYTES, "--tmpfs",
	    "/dev/shm");

	common.filter_fd = memfd_create("filter", MFD_CLOEXEC);
	if (common.filter_fd < 0)
		return fail_errno(err, "Cannot create a memfd");
	return seccomp_filter_export(common.filter_fd, err);
}

static bool bind_descriptor(int source, const char *target, mode_t type)
{
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", source);

	return !(type == S_IFDIR ? mkdir(target, S_IRWXU) : mknod(target, type, 0)) &&
	       !mount(path, target, NULL, MS_BIND, NULL);
}

/*
 * bubblewrap must not start as root, or the commands would keep root's hold on /proc. But as
 * anyone else it cannot reach below a 0700 directory, so what it needs is first brought into the
 * open, in a mount namespace that nobody else sees.
 */
static bool stage_and_drop_root(const char *directory, struct error *err)
{
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL))
		return fail_errno(err, "Cannot create a mount namespace");

	auto_fd int session = open(directory, O_PATH | O_CLOEXEC);
	auto_fd int toolserver = open(common.toolserver, O_PATH | O_CLOEXEC);

	if (session < 0 || toolserver < 0 || mount("stage", "/tmp", "tmpfs", 0, "mode=755") ||
	    !bind_descriptor(session, STAGED_SESSION, S_IFDIR) ||
	    !bind_descriptor(toolserver, STAGED_TOOLSERVER, S_IFREG))
		return fail_errno(err, "Cannot stage a sandbox's mounts");
	return identity_become(SANDBOX_HOST_ID) || fail_errno(err, "Cannot give up root");
}

/* The number, as an argument, of an inherited descriptor from which `bytes` can be read. */
static char *descriptor_for(const char *bytes, size_t size)
{
	int fd = memfd_create("data", 0);

	return g_strdup_printf("%d", pwrite(fd, bytes, size, 0) == (ssize_t)size ? fd : -1);
}

static void add_memory(const char *directory)
{
	g_autofree char *stores = g_build_filename(directory, SANDBOX_MEMORY_NAME, NULL);
	g_autoptr(GDir) listing = g_dir_open(stores, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *source = g_build_filename(stores, name, NULL);
		g_autofree char *target = g_build_filename(MEMORY_MOUNTS, name, NULL);

		ADD("--bind", source, target);
	}
}

static void add_session(const char *directory, const char *toolserver)
{
	g_autofree char *shelf = g_build_filename(directory, SHELF_PATH, NULL);

	ADD("--ro-bind", shelf, SHELF_PATH, "--symlink", RESOURCE_UPLOADS, "/uploads");
	for (const struct sandbox_mount *mount = sandbox_mounts; mount->name; mount++) {
		g_autofree char *source = g_build_filename(directory, mount->name, NULL);

		ADD("--bind", source, mount->target);
	}
	add_memory(directory);
	for (size_t i = 0; i < G_N_ELEMENTS(made_files); i++) {
		g_autofree char *fd = descriptor_for(made_files[i][1], strlen(made_files[i][1]));

		ADD("--file", fd, made_files[i][0]);
	}
	ADD("--ro-bind", toolserver, TOOLSERVER_TARGET, "--remount-ro", "/dev", "--remount-ro",
	    "/");
}

/* Set by root, the score cannot be lowered again. Failing only loses that preference. */
static void volunteer_for_oom_kill(void)
{
	auto_fd int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

	dprintf(score, "1000");
}

void bubblewrap_exec(const char *directory, struct error *err)
{
	g_autofree char *filter_path = g_strdup_printf("/proc/self/fd/%d", common.filter_fd);
	/* Opened anew, for an offset of its own. */
	g_autofree char *filter = g_strdup_printf("%d", open(filter_path, O_RDONLY));
	bool staged = geteuid() == 0;

	if (!common.program) {
		error_set(err, ERR_INTERNAL, NULL, "bwrap is not installed.");
		return;
	}
	volunteer_for_oom_kill();
	if (staged && !stage_and_drop_root(directory, err))
		return;
	g_ptr_array_insert(common.args, 0, g_strdup("bwrap"));
	add_session(staged ? STAGED_SESSION : directory,
		    staged ? STAGED_TOOLSERVER : common.toolserver);
	ADD("--seccomp", filter, TOOLSERVER_TARGET);
	g_ptr_array_add(common.args, NULL);
	execve(common.program, (char **)common.args->pdata, (char **)environment);
	error_set_errno(err, "Cannot run %s", common.program);
}
