/* The `files` group, and `session outputs`, which are files too. */
#include <string.h>

#include "cli/call.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/commands/session.h"
#include "cli/download.h"
#include "cli/exit_status.h"
#include "cli/terminal.h"

#define FILE_PATH "/v1/files/{}"
#define CONTENT_PATH FILE_PATH "/content"

static int limit = 30;
static const GOptionEntry list_options[] = { LIMIT_OPTION(&limit, "30"), { 0 } };

static const struct column columns[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "filename" },
	{ "Size", .path = "size_bytes", .format = format_size },
	{ "Type", .path = "mime_type" },
	{ "Created", .path = "created_at", .format = format_age },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List uploads, newest first",
	.description = "`session outputs` lists what an agent has written.",
	.examples = "managed-agents files list",
	.options = list_options,
	.takes = TAKES_API,
	.call = &(const struct call){ .path = "/v1/files",
				      .table = columns,
				      .limit = &limit,
				      .when_empty = "There are no files." },
};

static char *given_name, *life_s;

static const GOptionEntry upload_options[] = {
	{ "name", 0, 0, G_OPTION_ARG_FILENAME, &given_name, "Its name on the server (its own)",
	  "NAME" },
	{ "expires-in", 0, 0, G_OPTION_ARG_FILENAME, &life_s,
	  "Delete it after this long, from an hour to 90 days (never)", "SECONDS" },
	{ 0 },
};

static bool upload_one(const char *path, struct error *err)
{
	bool is_piped = !strcmp(path, "-");
	const struct form_item form[] = {
		{ "file", .path = is_piped ? NULL : path, .stream = is_piped ? stdin : NULL,
		  .filename = given_name },
		{ life_s ? "expires_in_seconds" : NULL, .text = life_s },
		{ 0 },
	};
	auto_json json_object *file = NULL;

	if (!client_upload("/v1/files", form, &file, err))
		return false;
	view_result(file, "%s", json_get_text(file, "id"));
	return true;
}

static bool run_upload(char **operands, struct error *err)
{
	if (given_name && operands[1])
		return fail_usage(err, "--name is for one file.");
	for (char **path = operands; *path; path++) {
		if (!strcmp(*path, "-") && !given_name)
			return fail_usage(err, "Standard input needs a --name.");
		if (strcmp(*path, "-") != 0 && !client_check_upload(*path, err))
			return false;
	}
	for (char **path = operands; *path; path++) {
		if (!upload_one(*path, err))
			return false;
	}
	return true;
}

static const struct command upload = {
	.name = "upload",
	.operands = "PATH...",
	.summary = "Upload files of up to 500 MiB, and print their ids",
	.description = "A PATH of - is standard input.",
	.examples = "managed-agents files upload sales.csv notes.txt\n"
		    "tar cz src | managed-agents files upload - --name src.tar.gz",
	.options = upload_options,
	.takes = TAKES_API,
	.run = run_upload,
};

static const struct column details[] = {
	{ "Id", .path = "id" },
	{ "Name", .path = "filename" },
	{ "Size", .path = "size_bytes", .format = format_size },
	{ "Type", .path = "mime_type" },
	{ "SHA-256", .path = "sha256" },
	{ "Session", .path = "scope.id" },
	{ "Output", .path = "output_path" },
	{ "Created", .path = "created_at", .format = format_age },
	{ "Expires", .path = "expires_at" },
	{ 0 },
};

static const struct command inspect = {
	.name = "inspect",
	.operands = "FILE_ID",
	.summary = "Describe a file",
	.examples = "managed-agents files inspect FILE_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = FILE_PATH, .details = details },
};

static char *output;

static const GOptionEntry download_options[] = {
	{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
	  "A file, a folder, or - for standard output (its name, in this folder)", "PATH" },
	DOWNLOAD_FORCE_OPTION,
	{ 0 },
};

static bool run_download(char **operands, struct error *err)
{
	g_autofree char *path = client_path(FILE_PATH, operands);
	g_autofree char *content = client_path(CONTENT_PATH, operands);
	g_autofree char *saved_as = NULL;
	auto_json json_object *file = NULL;

	if (!client_call("GET", path, NULL, &file, err) ||
	    !download_to(content, output, json_get_text(file, "filename"), &saved_as, err))
		return false;
	if (g_strcmp0(output, "-"))
		terminal_print(stderr, "Saved %s\n", saved_as);
	return true;
}

static const struct command download = {
	.name = "download",
	.operands = "FILE_ID",
	.summary = "Save a file",
	.description = "It gets its name only once it is whole.",
	.examples = "managed-agents files download FILE_ID\n"
		    "managed-agents files download FILE_ID -o - | head",
	.options = download_options,
	.takes = TAKES_SERVER,
	.run = run_download,
};

static const struct command delete = {
	.name = "delete",
	.operands = "FILE_ID",
	.summary = "Delete a file; sessions keep their copies",
	.examples = "managed-agents files delete FILE_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "DELETE", FILE_PATH, .done = "Deleted {id}" },
};

const struct command files_command = {
	.name = "files",
	.summary = "Upload and download files",
	SUBCOMMANDS(&list, &upload, &inspect, &download, &delete),
};

static char *outputs_folder;

static const GOptionEntry outputs_options[] = {
	{ "download", 'd', 0, G_OPTION_ARG_FILENAME, &outputs_folder,
	  "Save them all in this folder, under their paths", "DIRECTORY" },
	DOWNLOAD_FORCE_OPTION,
	{ 0 },
};

static const struct column output_columns[] = {
	{ "Id", .path = "id" },
	{ "Path", .path = "output_path" },
	{ "Size", .path = "size_bytes", .format = format_size },
	{ "Changed", .path = "created_at", .format = format_age },
	{ 0 },
};

/* One that is in the way, or at a bad path, does not hold up the rest. */
static bool save_outputs(json_object *files, struct error *err)
{
	size_t failures = 0;

	json_each(file, files) {
		g_autofree char *content =
			CLIENT_PATH(CONTENT_PATH, json_get_text(file, "id") ?: "");

		if (download_into(content, outputs_folder, json_get_text(file, "output_path"), err))
			continue;
		if (err->kind != ERR_CONFLICT && err->kind != ERR_INVALID)
			return false;
		terminal_print_error(err);
		failures++;
	}
	return !failures || fail(err, err->kind, "%zu of %zu outputs were not saved.", failures,
				 json_count(files));
}

static bool run_outputs(char **operands, struct error *err)
{
	g_autofree char *session = client_path("/v1/sessions/{}", operands);
	g_autoptr(GString) path = g_string_new("/v1/files?order=asc");
	auto_json json_object *files = NULL;

	client_add_query(path, "scope_id", operands[0]);
	/* The list of a session that does not exist is only empty. */
	if (!client_list(path->str, CLIENT_ALL, &files, err) ||
	    (!json_count(files) && !client_call("GET", session, NULL, NULL, err)) ||
	    (outputs_folder && !save_outputs(files, err)))
		return false;
	view_table(output_columns, files, "The session has no outputs.");
	return true;
}

const struct command session_outputs_command = {
	.name = "outputs",
	.operands = "SESSION_ID",
	.summary = "List or save what the agent wrote to /mnt/session/outputs",
	.examples = "managed-agents session outputs SESSION_ID --download results",
	.options = outputs_options,
	.takes = TAKES_API,
	.run = run_outputs,
};
