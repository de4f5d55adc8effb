#include <string.h>

#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/exit_status.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "cli/transfer.h"

static char *data, *input_path;
static gboolean paginates;

static const GOptionEntry options[] = {
	{ "data", 'd', 0, G_OPTION_ARG_FILENAME, &data, "The body", "JSON" },
	{ "input", 'i', 0, G_OPTION_ARG_FILENAME, &input_path,
	  "A file with the body, or - for standard input. Use it for secrets", "FILE" },
	{ "paginate", 0, 0, G_OPTION_ARG_NONE, &paginates,
	  "Print the items of every page of a list, as one array", NULL },
	{ 0 },
};

static void print_whole_lines(GString *received)
{
	const char *last = memrchr(received->str, '\n', received->len);
	int size = last ? (int)(last + 1 - received->str) : 0;

	terminal_print(stdout, "%.*s", size, received->str);
	g_string_erase(received, 0, size);
}

static bool send_request(const char *method, const char *path, const char *body, struct error *err)
{
	auto_transfer struct transfer *transfer = NULL;
	struct progress progress = progress_begin();
	bool ok = true;

	if (!transfer_start(method, path, body, &transfer, err))
		return false;
	while (ok && !transfer->is_over) {
		ok = transfer_advance(transfer, err);
		if (transfer->is_event_stream)
			print_whole_lines(transfer->received);
		else
			progress_update(&progress, transfer->done_bytes, transfer->total_bytes);
	}
	progress_hide(&progress);

	const char *text = transfer->received->str;
	auto_json json_object *answer = *text == '{' ? json_parse_stored(text) : NULL;

	if (answer)
		terminal_print_json(answer, true);
	else if (ok)
		terminal_print(stdout, "%s", text);
	return ok;
}

static bool print_every_page(const char *path, struct error *err)
{
	auto_json json_object *items = NULL;

	if (!client_list(path, CLIENT_ALL, &items, err))
		return false;
	terminal_print_json(items, true);
	return true;
}

static bool run(char **operands, struct error *err)
{
	static const char *const methods[] = { "GET", "POST", "PUT", "PATCH", "DELETE", NULL };
	g_autofree char *method = g_ascii_strup(operands[0], -1);
	g_autofree char *from_file = NULL;
	const char *path = operands[1];

	if (!g_strv_contains(methods, method))
		return fail_usage(err, "METHOD must be GET, POST, PUT, PATCH or DELETE.");
	/* Anything else could make the URL name another host, which would get the key. */
	if (*path != '/')
		return fail_usage(err, "PATH must start with a slash, as /v1/agents does.");
	if (data && input_path)
		return fail_usage(err, "Give --data or --input, not both.");
	if (paginates && strcmp(method, "GET") != 0)
		return fail_usage(err, "--paginate is for GET.");
	if (input_path && !input_read(input_path, &from_file, err))
		return false;
	return paginates ? print_every_page(path, err)
			 : send_request(method, path, data ?: from_file, err);
}

const struct command api_command = {
	.name = "api",
	.operands = "METHOD PATH",
	.summary = "Make any request to the API, and print the answer",
	.description =
		"A stream is printed as it comes. An error is printed too, and sets the exit "
		"status.",
	.examples =
		"managed-agents api GET /v1/agents/agent_assistant\n"
		"managed-agents api POST /v1/sessions --data '{\"agent\": \"agent_assistant\"}'\n"
		"managed-agents api GET /v1/x/prices --paginate",
	.options = options,
	.takes = TAKES_SERVER,
	.run = run,
};
