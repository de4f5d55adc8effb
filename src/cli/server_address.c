#include "cli/server_address.h"

#include <string.h>

#include "base/address.h"
#include "cli/exit_status.h"
#include "core/api_key.h"

#define URL_VARIABLE "MANAGED_AGENTS_URL"

static char *url, *port, *api_key;

const GOptionEntry server_address_options[] = {
	{ "url", 0, 0, G_OPTION_ARG_FILENAME, &url, "The server's URL ($" URL_VARIABLE ")", "URL" },
	{ "port", 'p', 0, G_OPTION_ARG_FILENAME, &port, "The server's port on this machine (3000)",
	  "PORT" },
	{ "api-key", 'k', 0, G_OPTION_ARG_FILENAME, &api_key,
	  "The server's API key ($" API_KEY_VARIABLE ")", "KEY" },
	{ 0 },
};

/* The caller owns *out. */
static bool choose_url(char **out, struct error *err)
{
	const char *variable = g_getenv(URL_VARIABLE) ?: "";
	guint64 number = DEFAULT_PORT;

	if (url && port)
		return fail_usage(err, "Give --url or --port, not both.");
	if (port && !g_ascii_string_to_unsigned(port, 10, 1, G_MAXUINT16, &number, NULL))
		return fail_usage(err, "--port must be a number from 1 to 65535.");
	if (url || (!port && *variable))
		*out = g_strstrip(g_strdup(url ?: variable));
	else
		*out = g_strdup_printf("http://127.0.0.1:%u", (unsigned)number);
	return true;
}

static char *choose_key(void)
{
	/* The variable may list several keys, as it does for the server. */
	const char *keys = g_getenv(API_KEY_VARIABLE) ?: "";
	g_autofree char *key = api_key ? g_strdup(api_key) : g_strndup(keys, strcspn(keys, ","));

	g_strstrip(g_strdelimit(key, "\r\n", ' '));
	return *key ? g_steal_pointer(&key) : NULL;
}

static bool resolve(struct server_address *address, struct error *err)
{
	g_autofree char *text = NULL;

	if (!choose_url(&text, err))
		return false;

	g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_NONE, NULL);
	const char *scheme = uri ? g_uri_get_scheme(uri) : "";

	if ((strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0) ||
	    !*(g_uri_get_host(uri) ?: "") || g_uri_get_userinfo(uri) || strpbrk(text, "?#"))
		return fail_usage(err, "%s must be a URL such as http://127.0.0.1:3000.",
				  url ? "--url" : URL_VARIABLE);
	while (g_str_has_suffix(text, "/"))
		text[strlen(text) - 1] = '\0';
	*address = (struct server_address){
		.url = g_steal_pointer(&text),
		.api_key = choose_key(),
		.is_local = address_is_local_host(g_uri_get_host(uri)),
		.is_encrypted = !strcmp(scheme, "https"),
	};
	return true;
}

bool server_address_get(const struct server_address **out, struct error *err)
{
	static struct server_address address;

	if (!address.url && !resolve(&address, err))
		return false;
	*out = &address;
	return true;
}
