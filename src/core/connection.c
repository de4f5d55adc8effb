#include "core/connection.h"

#include <string.h>

#include "base/address.h"
#include "core/secret.h"

static enum wire_format choose_wire(const struct vendor *vendor, const char *api, bool own_server)
{
	for (enum wire_format wire = 0; wire_format_names[wire]; wire++) {
		if (!g_strcmp0(api, wire_format_names[wire]))
			return wire;
	}
	/* People call any imitation of OpenAI "openai", and most have only the older API. */
	return own_server && vendor->wire == WIRE_RESPONSES ? WIRE_CHAT_COMPLETIONS : vendor->wire;
}

bool connection_check_url(const char *field, char *url, bool *is_local, struct error *err)
{
	g_autoptr(GUri) parts = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
	const char *scheme =
		parts && *(g_uri_get_host(parts) ?: "") ? g_uri_get_scheme(parts) : NULL;

	if (g_strcmp0(scheme, "http") != 0 && g_strcmp0(scheme, "https") != 0)
		return fail_rule(err, field, scheme ? "invalid_protocol" : "invalid_url",
				 "must start with http:// or https:// and a host.");
	/* It is shown to whoever may read the settings. */
	if (g_uri_get_userinfo(parts) || g_uri_get_query(parts) || g_uri_get_fragment(parts))
		return fail_rule(err, field, "invalid_url",
				 "cannot hold a password, a query or a fragment.");
	while (g_str_has_suffix(url, "/"))
		url[strlen(url) - 1] = '\0';
	*is_local = address_is_local_host(g_uri_get_host(parts));
	return true;
}

static bool settle_url(struct connection *connection, const struct connection_spec *spec,
		       struct error *err)
{
	const struct vendor *vendor = connection->vendor;
	g_autofree char *url = NULL;

	if (!secret_expand("base_url", spec->base_url ?: vendor->base_url, &url, err))
		return false;
	if (!url)
		return fail_rule(err, "base_url", "required", "is required for %s.", vendor->name);
	if (!connection_check_url("base_url", url, &connection->is_local, err))
		return false;
	connection->wire = choose_wire(vendor, spec->api, g_strcmp0(url, vendor->base_url) != 0);

	/* Anthropic's own clients leave the version out of the base URL; others put it in. */
	bool add_version = connection->wire == WIRE_MESSAGES && !g_str_has_suffix(url, "/v1");

	connection->base_url = g_strconcat(url, add_version ? "/v1" : NULL, NULL);
	return true;
}

static bool settle_key(struct connection *connection, const struct connection_spec *spec,
		       struct error *err)
{
	const struct vendor *vendor = connection->vendor;

	if (spec->api_key && *spec->api_key == '$' && spec->api_key[1] != '{')
		return fail_field(err, "api_key", "starts with $. A variable is written ${NAME}.");
	if (!secret_expand("api_key", spec->api_key, &connection->api_key, err))
		return false;
	if (!connection->api_key && !spec->base_url && vendor->key_variable)
		return fail_rule(err, "api_key", "required", "is required for %s.", vendor->name);
	if (connection->api_key && strpbrk(connection->api_key, "\r\n"))
		return fail_field(err, "api_key", "cannot hold a line break.");
	return true;
}

bool connection_init(struct connection *connection, const struct connection_spec *spec,
		     struct error *err)
{
	*connection = (struct connection){ .vendor = vendor_find(spec->vendor) };
	if (!connection->vendor) {
		g_autofree char *names = vendor_list();

		return fail_rule(err, "vendor", "invalid_enum_value", "must be one of: %s.", names);
	}
	connection->name = g_strdup(spec->name ?: connection->vendor->name);
	return settle_url(connection, spec, err) && settle_key(connection, spec, err);
}

void connection_clear(struct connection *connection)
{
	g_free(connection->name);
	g_free(connection->base_url);
	g_free(connection->api_key);
	*connection = (struct connection){ 0 };
}
