#include "cli/server/nginx.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/file.h"
#include "cli/server/cors.h"
#include "core/file.h"

EMBED(config_template, "conf/nginx.conf.in");
EMBED(params, "conf/nginx-params.conf");

/* A stream takes two connections, and nginx sets memory aside for all of them at once. */
enum { MAX_CONNECTIONS = 21000, CORES_PER_WORKER = 4, MAX_WORKERS = 4, MAX_BODY_MIB = 32 };
/* What nginx inherits, counted from CHILD_FIRST_FD. */
enum { LISTENER, DASHBOARD, BLOBS, SPOOL, INHERITED_COUNT };

static void fill_number(GString *config, const char *name, unsigned long number)
{
	g_autofree char *text = g_strdup_printf("%lu", number);

	g_string_replace(config, name, text, 0);
}

static bool write_config(const char *path, const char *authority, const char *directory,
			 struct error *err)
{
	g_autoptr(GString) config = g_string_new(config_template);
	struct rlimit files;

	getrlimit(RLIMIT_NOFILE, &files);
	fill_number(config, "@WORKERS@",
		    CLAMP(g_get_num_processors() / CORES_PER_WORKER, 1, MAX_WORKERS));
	fill_number(config, "@CONNECTIONS@", MIN(files.rlim_cur, MAX_CONNECTIONS));
	fill_number(config, "@MAX_BODY_MIB@", MAX_BODY_MIB);
	fill_number(config, "@MAX_FILE_MIB@", FILE_MAX_MIB);
	fill_number(config, "@MAX_UPLOAD_MIB@", FILE_MAX_MIB + 1); /* with the rest of its form */
	fill_number(config, "@BLOBS_FD@", CHILD_FIRST_FD + BLOBS);
	fill_number(config, "@SPOOL_FD@", CHILD_FIRST_FD + SPOOL);
	fill_number(config, "@BACKLOG@", LISTENER_BACKLOG);
	fill_number(config, "@DASHBOARD_FD@", CHILD_FIRST_FD + DASHBOARD);
	g_string_replace(config, "@PARAMS@", params, 0);
	g_string_replace(config, "@LISTEN@", authority, 0);
	g_string_replace(config, "@DIRECTORY@", directory, 0);
	return cors_fill(config, err) && file_write(path, config->str, S_IRUSR | S_IWUSR, err);
}

/* Debian keeps it out of ordinary users' PATH. */
static char *find_nginx(void)
{
	return g_find_program_in_path("nginx") ?: g_find_program_in_path("/usr/sbin/nginx");
}

/* nginx's user may not be able to walk the path, so it inherits the directory. */
static bool open_directory(const char *path, int *fd, struct error *err)
{
	*fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	return *fd >= 0 || fail_errno(err, "Cannot open %s", path);
}

/* It can read a blob whose name it is told, and has the spool to itself. */
static bool open_directories(const struct workspace *workspace, int *fds, struct error *err)
{
	g_autofree char *dashboard = stack_find_program("dashboard");

	if (chmod(workspace->blobs, S_IRWXU | S_IXGRP | S_IXOTH))
		return fail_errno(err, "Cannot let nginx into %s", workspace->blobs);
	return file_remove_tree(workspace->spool, err) &&
	       file_make_directory(workspace->spool, S_IRWXU, err) &&
	       open_directory(dashboard, &fds[DASHBOARD], err) &&
	       open_directory(workspace->blobs, &fds[BLOBS], err) &&
	       open_directory(workspace->spool, &fds[SPOOL], err);
}

bool nginx_prepare(const struct workspace *workspace, const char *directory,
		   const struct listener *listener, struct child *nginx,
		   struct nginx_upstreams *upstreams, struct error *err)
{
	static const char *const environment[] = { "NGINX=3;", NULL }; /* names its listener */
	g_autofree char *program = find_nginx();
	g_autofree char *config = g_build_filename(directory, "nginx.conf", NULL);
	g_autofree char *pool = g_build_filename(directory, "pool.sock", NULL);
	g_autofree char *intake = g_build_filename(directory, "intake.sock", NULL);
	const char *const handed_over[] = { config, pool, intake, workspace->spool, directory };
	struct child child = { .name = "nginx",
			       .environment = environment,
			       .fds[LISTENER] = listener->fd,
			       .fd_count = INHERITED_COUNT,
			       .id_under_root = NGINX_HOST_ID };

	if (!program)
		return fail(err, ERR_INVALID, "nginx is not installed. Install the package nginx.");
	if (!open_directories(workspace, child.fds, err) ||
	    !write_config(config, listener->authority, directory, err) ||
	    !listener_open_unix(pool, &upstreams->pool, err) ||
	    !listener_open_unix(intake, &upstreams->intake, err))
		return false;
	for (size_t i = 0; geteuid() == 0 && i < G_N_ELEMENTS(handed_over); i++) {
		if (lchown(handed_over[i], NGINX_HOST_ID, NGINX_HOST_ID))
			return fail_errno(err, "Cannot give %s to nginx", handed_over[i]);
	}

	/* Its first log only gets chatter: faults at start go to standard error as well. */
	const char *command[] = { program, "-p", directory, "-c", config, "-e", "/dev/null", NULL };

	child.argv = g_strdupv((char **)command);
	*nginx = child;
	return true;
}

bool nginx_is_ready(const char *directory)
{
	g_autofree char *path = g_build_filename(directory, "nginx.pid", NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}
