#include <inttypes.h>
#include <string.h>

#include "cli/call.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/download.h"

#define SNAPSHOTS "/v1/sessions/{}/snapshots"

enum { POLL_US = 50000 };

static char *generation, *output;
static gboolean allow_loss;
static int limit = 30;

/* clang-format off */
#define GENERATION_OPTION \
	{ "generation", 'g', 0, G_OPTION_ARG_FILENAME, &generation, "Which one (latest)", "NUMBER" }
/* clang-format on */

/* Replaces *snapshot until it is no longer pending. */
static bool await(json_object **snapshot, struct error *err)
{
	g_autofree char *path = CLIENT_PATH(SNAPSHOTS "/{}", json_get_text(*snapshot, "session_id"),
					    json_get_text(*snapshot, "id"));

	while (json_text_is(*snapshot, "status", "pending")) {
		g_usleep(POLL_US);
		g_clear_pointer(snapshot, json_object_put);
		if (!client_call("GET", path, NULL, snapshot, err))
			return false;
	}
	return true;
}

/* The path of a `part` of the generation that was chosen, once it is ready. The caller owns it. */
static GString *locate(const char *session_id, const char *part, struct error *err)
{
	g_autofree char *chosen = CLIENT_PATH(SNAPSHOTS "/{}", session_id, generation ?: "latest");
	auto_json json_object *snapshot = NULL;

	if (!client_call("GET", chosen, NULL, &snapshot, err) || !await(&snapshot, err))
		return NULL;

	g_autofree char *path =
		CLIENT_PATH(SNAPSHOTS "/{}/{}", session_id, json_get_text(snapshot, "id"), part);

	return g_string_new(path);
}

static const struct column columns[] = {
	{ "Generation", .path = "generation" },
	{ "Cause", .path = "cause" },
	{ "Status", .path = "status", .is_status = true },
	{ "Entries", .path = "entry_count" },
	{ "Size", .path = "size_bytes", .format = format_size },
	{ "Created", .path = "created_at", .format = format_age },
	{ "Problem", .path = "problem" },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.operands = "SESSION_ID",
	.summary = "List the generations of a session's workspace, newest first",
	.examples = "managed-agents snapshots list SESSION_ID",
	.options = (const GOptionEntry[]){ LIMIT_OPTION(&limit, "30"), { 0 } },
	.takes = TAKES_API,
	.call = &(const struct call){ .path = SNAPSHOTS,
				      .table = columns,
				      .limit = &limit,
				      .when_empty = "The session has no snapshots." },
};

static const struct column entry_columns[] = {
	{ "Type", .path = "type" },
	{ "Mode", .path = "mode" },
	{ "Size", .path = "size_bytes", .format = format_size },
	{ "Modified", .path = "modified_at", .format = format_age },
	{ "Path", .path = "path" },
	{ 0 },
};

static int by_path(const void *a, const void *b)
{
	return strcmp(json_get_text(*(json_object *const *)a, "path"),
		      json_get_text(*(json_object *const *)b, "path"));
}

static bool run_files(char **operands, struct error *err)
{
	g_autoptr(GString) path = locate(operands[0], "files", err);
	auto_json json_object *entries = NULL;

	if (!path)
		return false;
	client_add_query(path, "directory", operands[1]);
	if (!client_list(path->str, CLIENT_ALL, &entries, err))
		return false;
	json_object_array_sort(entries, by_path);
	view_table(entry_columns, entries, "The directory is empty.");
	return true;
}

static const struct command files = {
	.name = "files",
	.operands = "SESSION_ID [DIRECTORY]",
	.summary = "List a directory of a snapshot",
	.examples = "managed-agents snapshots files SESSION_ID src --generation 3",
	.options = (const GOptionEntry[]){ GENERATION_OPTION, { 0 } },
	.takes = TAKES_API,
	.run = run_files,
};

static const GOptionEntry download_options[] = {
	GENERATION_OPTION,
	{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
	  "A file, a folder, or - for standard output (the current folder)", "PATH" },
	DOWNLOAD_FORCE_OPTION,
	{ 0 },
};

static bool run_download(char **operands, struct error *err)
{
	g_autoptr(GString) path = locate(operands[0], "content", err);
	g_autofree char *name = g_path_get_basename(operands[1]);
	g_autofree char *saved_as = NULL;

	if (!path)
		return false;
	client_add_query(path, "path", operands[1]);
	if (!download_to(path->str, output, name, &saved_as, err))
		return false;
	if (g_strcmp0(output, "-") != 0)
		view_result(NULL, "%s", saved_as);
	return true;
}

static const struct command download = {
	.name = "download",
	.operands = "SESSION_ID PATH",
	.summary = "Save a file of a snapshot",
	.examples = "managed-agents snapshots download SESSION_ID src/main.py -o -",
	.options = download_options,
	.takes = TAKES_SERVER,
	.run = run_download,
};

static bool ask(const char *path, const char *done, struct error *err)
{
	auto_json json_object *snapshot = NULL;

	if (!client_call("POST", path, allow_loss ? "{\"allow_loss\":true}" : "{}", &snapshot,
			 err) ||
	    !await(&snapshot, err))
		return false;

	const char *problem = json_get_text(snapshot, "problem");

	if (json_text_is(snapshot, "status", "failed"))
		return fail(err, ERR_CONFLICT, "%s", problem);
	view_result(snapshot, "%s as generation %" PRId64 "%s%s", done,
		    json_get_int(snapshot, "generation"), problem ? ". " : "", problem ?: "");
	return true;
}

static bool run_take(char **operands, struct error *err)
{
	g_autofree char *path = client_path(SNAPSHOTS, operands);

	return ask(path, "Saved", err);
}

static const struct command take = {
	.name = "take",
	.operands = "SESSION_ID",
	.summary = "Take a snapshot now",
	.examples = "managed-agents snapshots take SESSION_ID",
	.options =
		(const GOptionEntry[]){
			{ "allow-loss", 0, 0, G_OPTION_ARG_NONE, &allow_loss,
			  "Go on from the workspace as it is, after a failed restore", NULL },
			{ 0 } },
	.takes = TAKES_API,
	.run = run_take,
};

static bool run_restore(char **operands, struct error *err)
{
	g_autofree char *path = client_path(SNAPSHOTS "/{}/restore", operands);

	return ask(path, "Restored", err);
}

static const struct command restore = {
	.name = "restore",
	.operands = "SESSION_ID GENERATION",
	.summary = "Put a generation back",
	.description =
		"It ends the session's processes. What it replaces is saved as a generation first.",
	.examples = "managed-agents snapshots restore SESSION_ID 3",
	.options = (const GOptionEntry[]){ { "allow-loss", 0, 0, G_OPTION_ARG_NONE, &allow_loss,
					     "Leave out damaged files, and replace unsaved ones",
					     NULL },
					   { 0 } },
	.takes = TAKES_API,
	.run = run_restore,
};

const struct command snapshots_command = {
	.name = "snapshots",
	.summary = "Browse and restore a session's workspace as it was",
	SUBCOMMANDS(&list, &files, &download, &take, &restore),
};
