#include "cli/call.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/download.h"
#include "cli/exit_status.h"
#include "core/skill_folder.h"

#define SKILLS "/v1/skills"
#define SKILL SKILLS "/{}"
#define VERSION_PATH SKILL "/versions/{}"

static char *skill_id, *display_name, *output;

static const GOptionEntry upload_options[] = {
	{ "skill", 0, 0, G_OPTION_ARG_FILENAME, &skill_id, "Add it as a version of this skill",
	  "SKILL_ID" },
	{ "display-name", 0, 0, G_OPTION_ARG_FILENAME, &display_name,
	  "What people call a new skill (its name)", "NAME" },
	{ 0 },
};

static const GOptionEntry download_options[] = {
	{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
	  "Where to write it, or - for standard output (NAME.zip)", "FILE" },
	DOWNLOAD_FORCE_OPTION,
	{ 0 },
};

static const struct column list_columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "display_name" },
	{ "Updated", .path = "updated_at", .format = format_age },
	{ "Disabled", .path = "disabled_at", .format = format_age },
	{ "Description", .path = "description" },
	{ 0 },
};

static const struct column details[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "name" },
	{ "Display name", .path = "display_name" },
	{ "Description", .path = "description" },
	{ "Latest version", .path = "latest_version_id" },
	{ "Created", .path = "created_at" },
	{ "Updated", .path = "updated_at" },
	{ "Disabled", .path = "disabled_at" },
	{ 0 },
};

static const struct column version_columns[] = {
	{ "Id", .path = "id" },
	{ "Files", .path = "file_count" },
	{ "Size", .path = "size_bytes", .format = format_size },
	{ "Created", .path = "created_at", .format = format_age },
	{ "Description", .path = "description" },
	{ 0 },
};

static const struct column file_columns[] = {
	{ "Path", .path = "path" },
	{ "Size", .path = "size_bytes", .format = format_size },
	{ "Executable", .path = "executable" },
	{ 0 },
};

/* The form borrows from `texts`. The folder's own name stands in for one that SKILL.md lacks. */
static bool add_folder(GArray *form, GStringChunk *texts, const char *directory, struct error *err)
{
	g_autofree char *absolute = g_canonicalize_filename(directory, NULL);
	g_autofree char *folder = g_path_get_basename(absolute);
	g_autoptr(GPtrArray) paths = NULL;

	if (!skill_folder_list(directory, &paths, err))
		return false;
	for (unsigned i = 0; i < paths->len; i++) {
		g_autofree char *path = g_build_filename(directory, paths->pdata[i], NULL);
		g_autofree char *filename = g_build_filename(folder, paths->pdata[i], NULL);
		struct form_item item = { "files", .path = g_string_chunk_insert(texts, path),
					  .filename = g_string_chunk_insert(texts, filename) };

		g_array_append_val(form, item);
	}
	return paths->len || fail(err, ERR_INVALID, "%s has no " SKILL_FILE ".", directory);
}

static bool run_upload(char **operands, struct error *err)
{
	g_autofree char *path =
		skill_id ? CLIENT_PATH(SKILL "/versions", skill_id) : g_strdup(SKILLS);
	g_autoptr(GArray) form = g_array_new(true, false, sizeof(struct form_item));
	g_autoptr(GStringChunk) texts = g_string_chunk_new(SKILL_MAX_PATH_BYTES);
	auto_json json_object *made = NULL;

	if (skill_id && display_name)
		return fail_usage(err, "--display-name is only for a new skill.");
	if (display_name)
		g_array_append_vals(form,
				    &(struct form_item){ "display_name", .text = display_name }, 1);
	if (!g_file_test(operands[0], G_FILE_TEST_IS_DIR))
		g_array_append_vals(form, &(struct form_item){ "files", .path = operands[0] }, 1);
	else if (!add_folder(form, texts, operands[0], err))
		return false;
	if (!client_upload(path, &g_array_index(form, struct form_item, 0), &made, err))
		return false;
	view_result(made, "%s", json_get_text(made, "id"));
	return true;
}

static bool run_download(char **operands, struct error *err)
{
	g_autofree char *path = CLIENT_PATH(VERSION_PATH, operands[0], operands[1] ?: "latest");
	auto_json json_object *version = NULL;

	if (!client_call("GET", path, NULL, &version, err))
		return false;

	g_autofree char *content = g_strconcat(path, "/content", NULL);
	g_autofree char *name = g_strconcat(json_get_text(version, "name"), ".zip", NULL);
	g_autofree char *saved_as = NULL;

	if (!download_to(content, output, name, &saved_as, err))
		return false;
	if (g_strcmp0(output, "-") != 0)
		view_result(version, "%s", saved_as);
	return true;
}

static bool run_files(char **operands, struct error *err)
{
	static const struct call call = { .path = VERSION_PATH "/files", .table = file_columns };
	char latest[] = "latest";

	return call_run(&call, (char *[]){ operands[0], operands[1] ?: latest }, NULL, err);
}

static bool run_delete(char **operands, struct error *err)
{
	struct call call = { "DELETE", operands[1] ? VERSION_PATH : SKILL,
			     .done = "Deleted {id}." };

	return call_run(&call, operands, NULL, err);
}

static const struct command list = {
	.name = "list",
	.summary = "List the skills",
	.examples = "managed-agents skills list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = SKILLS "?order=asc",
				      .table = list_columns,
				      .when_empty = "There are no skills." },
};

static const struct command upload = {
	.name = "upload",
	.operands = "DIRECTORY|ZIP",
	.summary = "Upload a skill or a version of one, and print its id",
	.examples = "managed-agents skills upload code-review\n"
		    "managed-agents skills upload code-review.zip --skill skill_abc",
	.options = upload_options,
	.takes = TAKES_API,
	.run = run_upload,
};

static const struct command inspect = {
	.name = "inspect",
	.operands = "SKILL_ID",
	.summary = "Show a skill",
	.examples = "managed-agents skills inspect skill_example-skill",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = SKILL, .details = details },
};

static const struct command versions = {
	.name = "versions",
	.operands = "SKILL_ID",
	.summary = "List a skill's versions, the latest first",
	.examples = "managed-agents skills versions skill_example-skill",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = SKILL "/versions", .table = version_columns },
};

static const struct command files = {
	.name = "files",
	.operands = "SKILL_ID [VERSION_ID]",
	.summary = "List the files of a version, by default the latest",
	.examples = "managed-agents skills files skill_example-skill",
	.takes = TAKES_API,
	.run = run_files,
};

static const struct command download = {
	.name = "download",
	.operands = "SKILL_ID [VERSION_ID]",
	.summary = "Save a version as a zip, by default the latest",
	.examples = "managed-agents skills download skill_example-skill -o example.zip",
	.options = download_options,
	.takes = TAKES_SERVER,
	.run = run_download,
};

static const struct command disable = {
	.name = "disable",
	.operands = "SKILL_ID",
	.summary = "Withhold a skill from every session, until it is enabled",
	.examples = "managed-agents skills disable skill_abc",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", SKILL "/disable", .done = "Disabled {id}." },
};

static const struct command enable = {
	.name = "enable",
	.operands = "SKILL_ID",
	.summary = "Give a disabled skill back to sessions",
	.examples = "managed-agents skills enable skill_abc",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", SKILL "/enable", .done = "Enabled {id}." },
};

static const struct command delete_command = {
	.name = "delete",
	.operands = "SKILL_ID [VERSION_ID]",
	.summary = "Delete a skill, or one of its versions",
	.description = "Sessions, and agents that name a version by its id, keep what they have.",
	.examples = "managed-agents skills delete skill_abc",
	.takes = TAKES_API,
	.run = run_delete,
};

const struct command skills_command = {
	.name = "skills",
	.summary = "Manage the instructions and scripts that agents can draw on",
	SUBCOMMANDS(&list, &upload, &inspect, &versions, &files, &download, &disable, &enable,
		    &delete_command),
};
