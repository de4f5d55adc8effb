#include "base/emit.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/key_input.h"
#include "cli/view.h"
#include "core/keyring.h"

#define NEW_KEY_VARIABLE "MANAGED_AGENTS_NEW_SECRET_KEY"

static gboolean from_stdin;

/* No option takes the key itself, since every user can read a command line. */
static const GOptionEntry options[] = {
	{ "stdin", 0, 0, G_OPTION_ARG_NONE, &from_stdin,
	  "Read the new key from standard input, not $" NEW_KEY_VARIABLE, NULL },
	{ 0 },
};

/* The caller owns *out, which is NULL if the server is to make the key. */
static bool read_new_key(char **out, struct error *err)
{
	const char *variable = g_getenv(NEW_KEY_VARIABLE);

	if (from_stdin)
		return key_input_read(out, err);
	*out = variable && *variable ? g_strdup(variable) : NULL;
	return true;
}

static bool run(char **operands, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);
	auto_json json_object *ring = NULL;
	g_autofree char *key = NULL;

	if (!read_new_key(&key, err))
		return false;
	emit_object(body, NULL);
	emit_text(body, "secret_key", key);
	emit_object_end(body);
	if (!client_call("POST", "/v1/x/secrets/rotate", body->str, &ring, err))
		return !key && g_str_has_prefix(err->message, "secret_key")
			       ? fail_within(err, "Give the new key in " NEW_KEY_VARIABLE
						  ", or with --stdin. ")
			       : false;
	view_result(ring, "The secrets are now sealed with key %s.\n%s",
		    json_get_text(ring, "key_id"),
		    key ? "Set " KEYRING_VARIABLE " to the new key before the next start."
			: "Back up the key file again.");
	return true;
}

static const struct command rotate = {
	.name = "rotate",
	.summary = "Seal the stored secrets with a new key",
	.description =
		"The server makes the key, unless it runs with $" KEYRING_VARIABLE ". Then give "
		"the new one in $" NEW_KEY_VARIABLE " or on standard input.",
	.examples = "managed-agents secrets rotate\n"
		    "managed-agents secrets rotate --stdin < new.key",
	.options = options,
	.takes = TAKES_API,
	.run = run,
};

const struct command secrets_command = {
	.name = "secrets",
	.summary = "Look after the key that seals stored secrets",
	SUBCOMMANDS(&rotate),
};
