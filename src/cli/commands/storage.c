#include "base/emit.h"
#include "cli/call.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/key_input.h"

#define CONNECTIONS "/v1/x/storage-connections"

static char *endpoint, *region, *bucket, *prefix, *access_key_id;
static gboolean virtual_hosted;

/* clang-format off */
#define KEY_OPTIONS \
	{ "access-key-id", 0, 0, G_OPTION_ARG_FILENAME, &access_key_id, \
	  "The id of the access key, or ${NAME}", "ID" }, \
	{ "secret-env", 0, 0, G_OPTION_ARG_FILENAME, &key_input_variable, \
	  "The variable that holds its secret in the server's environment; else it is read from " \
	  "standard input, to be stored sealed", "NAME" }
/* clang-format on */

static const struct column columns[] = {
	{ "Name", .path = "name" },
	{ "Status", .path = "status", .is_status = true },
	{ "Chosen", .path = "is_chosen" },
	{ "Holds", .path = "bytes", .format = format_size },
	{ "Waiting", .path = "pending_uploads" },
	{ "Bucket", .path = "bucket" },
	{ "Endpoint", .path = "endpoint" },
	{ 0 },
};

static const struct command list = {
	.name = "list",
	.summary = "List the storage connections",
	.examples = "managed-agents storage list",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = CONNECTIONS,
				      .table = columns,
				      .when_empty = "There is none, so all is on the local disk." },
};

static const struct column details[] = {
	{ "Name", .path = "name" },
	{ "Status", .path = "status", .is_status = true },
	{ "Problem", .path = "problem" },
	{ "Failing since", .path = "failing_since", .format = format_age },
	{ "Chosen", .path = "is_chosen" },
	{ "Endpoint", .path = "endpoint" },
	{ "Region", .path = "region" },
	{ "Bucket", .path = "bucket" },
	{ "Prefix", .path = "prefix" },
	{ "Access key", .path = "access_key_id" },
	{ "Blobs", .path = "blobs" },
	{ "Holds", .path = "bytes", .format = format_size },
	{ "Also on disk", .path = "cached_bytes", .format = format_size },
	{ "To upload", .path = "pending_uploads" },
	{ "To delete", .path = "pending_deletions" },
	{ 0 },
};

static const struct command inspect = {
	.name = "inspect",
	.operands = "NAME",
	.summary = "Show what a connection holds, and why it is failing",
	.examples = "managed-agents storage inspect main",
	.takes = TAKES_API,
	.call = &(const struct call){ .path = CONNECTIONS "/{}", .details = details },
};

/* Finishes the open object `body` with the key, and sends it. */
static bool send_with_key(const struct call *call, char **operands, GString *body,
			  struct error *err)
{
	g_autofree char *secret = NULL;

	if (!access_key_id)
		return fail_usage(err, "--access-key-id is required.");
	if (!(key_input_variable ? key_input_refer("--secret-env", &secret, err)
				 : key_input_read(&secret, err)))
		return false;
	emit_text(body, "access_key_id", access_key_id);
	emit_text(body, "secret_access_key", secret);
	emit_object_end(body);
	return call_run(call, operands, body->str, err);
}

static const GOptionEntry add_options[] = {
	{ "endpoint", 0, 0, G_OPTION_ARG_FILENAME, &endpoint, "The store's URL, without the bucket",
	  "URL" },
	{ "region", 0, 0, G_OPTION_ARG_FILENAME, &region, "Its region (us-east-1)", "REGION" },
	{ "bucket", 0, 0, G_OPTION_ARG_FILENAME, &bucket, "A bucket that exists", "NAME" },
	{ "prefix", 0, 0, G_OPTION_ARG_FILENAME, &prefix, "A folder within it", "PATH" },
	{ "virtual-hosted", 0, 0, G_OPTION_ARG_NONE, &virtual_hosted,
	  "Name the bucket in the host rather than in the path", NULL },
	KEY_OPTIONS,
	{ 0 },
};

static bool run_add(char **operands, struct error *err)
{
	static const struct call call = {
		"POST", CONNECTIONS,
		.done = "Added {name}. To use it: managed-agents settings set-storage {name}"
	};
	g_autoptr(GString) body = g_string_new(NULL);

	if (!endpoint || !bucket)
		return fail_usage(err, "--endpoint and --bucket are required.");
	emit_object(body, NULL);
	emit_text(body, "name", operands[0]);
	emit_text(body, "endpoint", endpoint);
	emit_text(body, "region", region);
	emit_text(body, "bucket", bucket);
	emit_text(body, "prefix", prefix);
	emit_bool(body, "path_style", !virtual_hosted);
	return send_with_key(&call, operands, body, err);
}

static const struct command add = {
	.name = "add",
	.operands = "NAME",
	.summary = "Add a connection to a bucket",
	.examples =
		"managed-agents storage add main --endpoint http://127.0.0.1:9000 --bucket agents "
		"--access-key-id agents",
	.options = add_options,
	.takes = TAKES_API,
	.run = run_add,
};

static bool run_set_key(char **operands, struct error *err)
{
	static const struct call call = { "POST", CONNECTIONS "/{}",
					  .done = "Replaced the key of {name}" };
	g_autoptr(GString) body = g_string_new(NULL);

	emit_object(body, NULL);
	return send_with_key(&call, operands, body, err);
}

static const struct command set_key = {
	.name = "set-key",
	.operands = "NAME",
	.summary = "Replace a connection's access key",
	.examples =
		"managed-agents storage set-key main --access-key-id agents --secret-env S3_SECRET",
	.options = (const GOptionEntry[]){ KEY_OPTIONS, { 0 } },
	.takes = TAKES_API,
	.run = run_set_key,
};

static bool run_test(char **operands, struct error *err)
{
	return call_run_test(CONNECTIONS "/{}/test", operands, NULL, err);
}

static const struct command test = {
	.name = "test",
	.operands = "NAME",
	.summary = "Write, read and delete a small object",
	.examples = "managed-agents storage test main",
	.takes = TAKES_API,
	.run = run_test,
};

static const struct command remove_connection = {
	.name = "remove",
	.operands = "NAME",
	.summary = "Remove a connection that holds nothing, and erase its key",
	.examples = "managed-agents storage remove main",
	.takes = TAKES_API,
	.call = &(const struct call){ "DELETE", CONNECTIONS "/{}", .done = "Removed {id}" },
};

const struct command storage_command = {
	.name = "storage",
	.summary = "Connect to S3 buckets, for files, skills and snapshots",
	SUBCOMMANDS(&list, &inspect, &add, &set_key, &test, &remove_connection),
};
