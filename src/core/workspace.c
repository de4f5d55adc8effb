#include "core/workspace.h"

#include <sys/stat.h>

#include "base/file.h"

static char *place(const char *chosen, const char *parent, const char *name)
{
	return chosen ? g_canonicalize_filename(chosen, NULL)
		      : g_build_filename(parent, name, NULL);
}

void workspace_init(struct workspace *workspace, const struct workspace_paths *chosen)
{
	struct workspace_paths *paths = &workspace->paths;

	paths->root = g_canonicalize_filename(chosen->root ?: ".", NULL);
	paths->state = place(chosen->state, paths->root, WORKSPACE_STATE_NAME);
	paths->config = place(chosen->config, paths->root, WORKSPACE_STATE_NAME "/config.yaml");
	paths->agents = place(chosen->agents, paths->root, "agents");
	paths->skills = place(chosen->skills, paths->root, "skills");
	paths->log = place(chosen->log, paths->state, "logs/runtime.log");
	workspace->database = place(NULL, paths->state, "data.db");
	workspace->sandboxes = place(NULL, paths->state, "sandbox");
	workspace->blobs = place(NULL, paths->state, "files");
	workspace->spool = place(NULL, paths->state, "incoming");
	workspace->keys = place(NULL, paths->state, "secrets.key");
	workspace->lock = place(NULL, paths->state, "lock");
}

void workspace_clear(struct workspace *workspace)
{
	g_free(workspace->paths.root);
	g_free(workspace->paths.state);
	g_free(workspace->paths.config);
	g_free(workspace->paths.agents);
	g_free(workspace->paths.skills);
	g_free(workspace->paths.log);
	g_free(workspace->database);
	g_free(workspace->sandboxes);
	g_free(workspace->blobs);
	g_free(workspace->spool);
	g_free(workspace->lock);
	g_free(workspace->keys);
	*workspace = (struct workspace){ 0 };
}

bool workspace_make_state(const struct workspace *workspace, struct error *err)
{
	g_autofree char *logs = g_path_get_dirname(workspace->paths.log);
	g_autofree char *gitignore = g_build_filename(workspace->paths.state, ".gitignore", NULL);
	bool is_new = !g_file_test(workspace->paths.state, G_FILE_TEST_EXISTS);

	/* A server can be started in any folder, whether or not `init` has been there. */
	return file_make_directory(workspace->sandboxes, S_IRWXU, err) &&
	       file_make_directory(workspace->blobs, S_IRWXU, err) &&
	       file_make_directory(logs, S_IRWXU, err) &&
	       (!is_new || file_write(gitignore, "*\n!config.yaml\n", S_IRUSR | S_IWUSR, err));
}
