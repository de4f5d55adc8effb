#include "cli/key_input.h"

#include <string.h>
#include <unistd.h>

#include "cli/exit_status.h"
#include "cli/input.h"

char *key_input_variable;
gboolean key_input_from_stdin;

bool key_input_read(char **out, struct error *err)
{
	g_autofree char *key = NULL;

	if (isatty(STDIN_FILENO))
		key = g_strdup(getpass("Key: "));
	else if (!input_read("-", &key, err))
		return false;
	if (!key || !strcspn(key, "\r\n"))
		return fail(err, ERR_INVALID, "Standard input has no key.");
	*out = g_strndup(key, strcspn(key, "\r\n"));
	return true;
}

bool key_input_refer(const char *option, char **out, struct error *err)
{
	const char *name = key_input_variable;

	/* The message leaves the value out, since the likely mistake is the key itself. */
	if (name && !g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*$", name, G_REGEX_RAW, 0))
		return fail_usage(err, "%s takes the name of a variable, not a key.", option);
	*out = name ? g_strdup_printf("${%s}", name) : NULL;
	return true;
}

bool key_input_take(char **out, struct error *err)
{
	if (key_input_variable && key_input_from_stdin)
		return fail_usage(err, "Give --api-key-env or --api-key-stdin, not both.");
	return key_input_from_stdin ? key_input_read(out, err)
				    : key_input_refer("--api-key-env", out, err);
}
