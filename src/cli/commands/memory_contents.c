#include <string.h>
#include <unistd.h>

#include "base/emit.h"
#include "base/id.h"
#include "cli/call.h"
#include "cli/client.h"
#include "cli/commands/memory.h"
#include "cli/exit_status.h"
#include "cli/input.h"
#include "cli/terminal.h"

#define MEMORIES MEMORY_STORE_PATH "/memories"
#define VERSIONS MEMORY_STORE_PATH "/memory_versions"

static char *prefix, *file, *expected_hash, *session_id;
static int limit = 30;

/* The API names a memory by its id, and people by its path. *out is empty if none is there. */
static bool look_up(const char *store_id, const char *path, struct id *out, struct error *err)
{
	g_autofree char *base = CLIENT_PATH(MEMORIES "?depth=1", store_id);
	g_autoptr(GString) url = g_string_new(base);
	auto_json json_object *siblings = NULL;

	if (*path != '/')
		return fail_usage(err, "A memory's path starts with /.");

	g_autofree char *directory = g_strndup(path, strrchr(path, '/') + 1 - path);

	client_add_query(url, "path_prefix", directory);
	if (!client_list(url->str, CLIENT_ALL, &siblings, err))
		return false;
	*out = id_from(NULL);
	json_each(sibling, siblings) {
		if (json_text_is(sibling, "path", path))
			*out = id_from(json_get_text(sibling, "id"));
	}
	return true;
}

static bool find(const char *store_id, const char *path, struct id *out, struct error *err)
{
	return look_up(store_id, path, out, err) &&
	       (*out->text || fail(err, ERR_NOT_FOUND, "There is no memory at %s.", path));
}

static bool get(const char *pattern, const char *store_id, const char *id, json_object **out,
		struct error *err)
{
	g_autofree char *url = CLIENT_PATH(pattern, store_id, id);

	return client_call("GET", url, NULL, out, err);
}

/* Creates a memory if `id` is empty. A `content` of NULL stays as it is. */
static bool save(char *store_id, struct id id, const char *path, json_object *content,
		 struct error *err)
{
	struct call call = { "POST", *id.text ? MEMORIES "/{}" : MEMORIES,
			     .done = "Saved {path} as {memory_version_id}." };
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	emit_text(body, "path", path);
	emit_tree(body, "content", content);
	if (expected_hash) {
		emit_object(body, "precondition");
		emit_text(body, "type", "content_sha256");
		emit_text(body, "content_sha256", expected_hash);
		emit_object_end(body);
	}
	emit_object_end(body);
	return call_run(&call, (char *[]){ store_id, id.text }, body->str, err);
}

static bool get_version(const char *store_id, const char *id, json_object **out, struct error *err)
{
	return get(VERSIONS "/{}", store_id, id, out, err) &&
	       (json_get(*out, "content") ||
		fail(err, ERR_CONFLICT, "That version has no content: it %s.",
		     json_get(*out, "redacted_at") ? "was redacted" : "is a deletion"));
}

static bool run_read(char **operands, struct error *err)
{
	auto_json json_object *item = NULL;
	struct id id;

	if (g_str_has_prefix(operands[1], "memver_")
		    ? !get_version(operands[0], operands[1], &item, err)
		    : !find(operands[0], operands[1], &id, err) ||
			      !get(MEMORIES "/{}", operands[0], id.text, &item, err))
		return false;

	json_object *content = json_get(item, "content");

	if (view_wants_json() || isatty(STDOUT_FILENO))
		view_result(item, "%s", json_object_get_string(content));
	else
		fwrite(json_object_get_string(content), 1, json_object_get_string_len(content),
		       stdout);
	return true;
}

static bool run_write(char **operands, struct error *err)
{
	g_autofree char *text = NULL;
	struct id id;

	if (!file && isatty(STDIN_FILENO))
		return fail_usage(err, "Give the content with --file, or on standard input.");
	if (!input_read(file ?: "-", &text, err) ||
	    !(expected_hash ? find : look_up)(operands[0], operands[1], &id, err))
		return false;

	auto_json json_object *content = json_object_new_string(text);

	return save(operands[0], id, operands[1], content, err);
}

static bool run_move(char **operands, struct error *err)
{
	struct id id;

	return find(operands[0], operands[1], &id, err) &&
	       save(operands[0], id, operands[2], NULL, err);
}

static bool run_remove(char **operands, struct error *err)
{
	struct call call = { "DELETE", MEMORIES "/{}",
			     FILTERS({ "expected_content_sha256", &expected_hash }),
			     .done = "Removed {id}. Its history is kept." };
	struct id id;

	return find(operands[0], operands[1], &id, err) &&
	       call_run(&call, (char *[]){ operands[0], id.text }, NULL, err);
}

static bool run_restore(char **operands, struct error *err)
{
	auto_json json_object *version = NULL;
	auto_json json_object *memory = NULL;

	if (!get_version(operands[0], operands[1], &version, err))
		return false;
	if (!get(MEMORIES "/{}", operands[0], json_get_text(version, "memory_id"), &memory, err) &&
	    err->kind != ERR_NOT_FOUND)
		return false;
	return save(operands[0], id_from(json_get_text(memory, "id")),
		    json_get_text(memory ?: version, "path"), json_get(version, "content"), err);
}

static char *format_actor(json_object *actor)
{
	return format_plain(json_get(actor, "session_id") ?: json_get(actor, "api_key_id"));
}

static const struct column version_columns[] = {
	{ "Id", .path = "id" },
	{ "Change", .path = "operation" },
	{ "When", .path = "created_at", .format = format_age },
	{ "By", .path = "created_by", .format = format_actor },
	{ "Path", .path = "path" },
	{ 0 },
};

static bool run_history(char **operands, struct error *err)
{
	struct id id;
	char *memory_id = operands[1] ? id.text : NULL;
	struct call call = { .path = VERSIONS,
			     FILTERS({ "memory_id", &memory_id }, { "session_id", &session_id }),
			     .table = version_columns,
			     .limit = &limit,
			     .when_empty = "There are no versions." };

	return (!memory_id || find(operands[0], operands[1], &id, err)) &&
	       call_run(&call, operands, NULL, err);
}

static const struct column memory_columns[] = {
	{ "Path", .path = "path" },
	{ "Size", .path = "content_size_bytes", .format = format_size },
	{ "Updated", .path = "updated_at", .format = format_age },
	{ 0 },
};

static const GOptionEntry ls_options[] = {
	{ "prefix", 0, 0, G_OPTION_ARG_FILENAME, &prefix, "Only those below it, such as /notes/",
	  "DIRECTORY" },
	{ 0 },
};

/* clang-format off */
#define HASH_OPTION \
	{ "if-sha256", 0, 0, G_OPTION_ARG_FILENAME, &expected_hash, \
	  "Only if the memory's content still has this hash", "HASH" }
/* clang-format on */

static const GOptionEntry remove_options[] = { HASH_OPTION, { 0 } };

static const GOptionEntry write_options[] = {
	{ "file", 'f', 0, G_OPTION_ARG_FILENAME, &file, "The content (standard input)", "FILE" },
	HASH_OPTION,
	{ 0 },
};

static const GOptionEntry history_options[] = {
	{ "session", 0, 0, G_OPTION_ARG_FILENAME, &session_id, "Only what this session changed",
	  "ID" },
	LIMIT_OPTION(&limit, "30"),
	{ 0 },
};

const struct command memory_ls_command = {
	.name = "ls",
	.operands = "STORE_ID",
	.summary = "List a store's memories",
	.examples = "managed-agents memory ls STORE_ID --prefix /notes/",
	.options = ls_options,
	.takes = TAKES_API,
	.call = &(const struct call){ .path = MEMORIES,
				      FILTERS({ "path_prefix", &prefix }),
				      .table = memory_columns,
				      .when_empty = "There are no memories." },
};

const struct command memory_read_command = {
	.name = "read",
	.operands = "STORE_ID PATH",
	.summary = "Print a memory",
	.description = "A version's id may stand for the path. Piped, the bytes are exact.",
	.examples = "managed-agents memory read STORE_ID /notes/overview.md",
	.takes = TAKES_API,
	.run = run_read,
};

const struct command memory_write_command = {
	.name = "write",
	.operands = "STORE_ID PATH",
	.summary = "Create a memory, or replace its content",
	.examples = "managed-agents memory write STORE_ID /notes/overview.md --file overview.md",
	.options = write_options,
	.takes = TAKES_API,
	.run = run_write,
};

const struct command memory_move_command = {
	.name = "move",
	.operands = "STORE_ID PATH NEW_PATH",
	.summary = "Rename a memory",
	.examples = "managed-agents memory move STORE_ID /todo.md /done/todo.md",
	.takes = TAKES_API,
	.run = run_move,
};

const struct command memory_remove_command = {
	.name = "remove",
	.operands = "STORE_ID PATH",
	.summary = "Delete a memory, and keep its history",
	.examples = "managed-agents memory remove STORE_ID /todo.md",
	.options = remove_options,
	.takes = TAKES_API,
	.run = run_remove,
};

const struct command memory_history_command = {
	.name = "history",
	.operands = "STORE_ID [PATH]",
	.summary = "List the versions in a store, or of one memory, newest first",
	.examples = "managed-agents memory history STORE_ID /todo.md",
	.options = history_options,
	.takes = TAKES_API,
	.run = run_history,
};

const struct command memory_restore_command = {
	.name = "restore",
	.operands = "STORE_ID VERSION_ID",
	.summary = "Save an earlier version's content again",
	.description = "If its memory was deleted, a new one is made at the version's path.",
	.examples = "managed-agents memory restore STORE_ID VERSION_ID",
	.takes = TAKES_API,
	.run = run_restore,
};

const struct command memory_redact_command = {
	.name = "redact",
	.operands = "STORE_ID VERSION_ID",
	.summary = "Erase an earlier version's path and content, for good",
	.examples = "managed-agents memory redact STORE_ID VERSION_ID",
	.takes = TAKES_API,
	.call = &(const struct call){ "POST", VERSIONS "/{}/redact", .done = "Redacted {id}." },
};
