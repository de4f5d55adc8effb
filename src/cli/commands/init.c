#include "cli/commands/init.h"

#include <string.h>
#include <sys/stat.h>

#include "base/embed.h"
#include "base/file.h"
#include "cli/commands/commands.h"
#include "cli/terminal.h"
#include "core/workspace.h"

EMBED(starter_agent, "conf/workspace/assistant.yaml");
EMBED(starter_skill, "conf/workspace/SKILL.md");
EMBED(starter_config, "conf/workspace/config.yaml");
EMBED(starter_gitignore, "conf/workspace/gitignore");

static bool exists(const char *path)
{
	return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Only in a folder that is new. */
static bool add_example(const char *folder, const char *name, const char *text, struct error *err)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);

	return exists(folder) || (file_make_directory(parent, ACCESSPERMS, err) &&
				  file_write(path, text, DEFFILEMODE, err));
}

static bool add_to_gitignore(const char *root, struct error *err)
{
	g_autofree char *path = g_build_filename(root, ".gitignore", NULL);
	g_autofree char *before = NULL;

	g_file_get_contents(path, &before, NULL, NULL);
	if (before && strstr(before, WORKSPACE_STATE_NAME "/*"))
		return true;

	FILE *file = fopen(path, "ae");
	bool ok =
		file && fprintf(file, "%s%s", before && *before ? "\n" : "", starter_gitignore) > 0;

	return (file && !fclose(file) && ok) || fail_errno(err, "Cannot write %s", path);
}

bool init_workspace(const char *directory, struct error *err)
{
	g_autofree char *root = g_strdup(directory);
	auto_workspace struct workspace workspace = { 0 };
	const struct workspace_paths *paths = &workspace.paths;

	workspace_init(&workspace, &(struct workspace_paths){ .root = root });
	return add_example(paths->skills, "example-skill/SKILL.md", starter_skill, err) &&
	       workspace_make_state(&workspace, err) && add_to_gitignore(paths->root, err) &&
	       add_example(paths->agents, "assistant.yaml", starter_agent, err) &&
	       (exists(paths->config) ||
		file_write(paths->config, starter_config, S_IRUSR | S_IWUSR, err));
}

static bool run(char **operands, struct error *err)
{
	auto_workspace struct workspace workspace = { 0 };
	const struct workspace_paths *paths = &workspace.paths;

	workspace_init(&workspace, &(struct workspace_paths){ .root = operands[0] });
	if (exists(paths->agents) && exists(paths->config))
		return fail(err, ERR_CONFLICT, "%s is a workspace already.", paths->root);
	if (!init_workspace(paths->root, err))
		return false;
	terminal_print(stdout, "Made a workspace in %s. Its agents are in agents/.\n", paths->root);
	return true;
}

const struct command init_command = {
	.name = "init",
	.operands = "[DIRECTORY]",
	.summary = "Make a workspace, with an agent to start from",
	.description = "It overwrites nothing. The default is the current directory.",
	.examples = "managed-agents init my-agents",
	.run = run,
};
