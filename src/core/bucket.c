#include "core/bucket.h"

#include <string.h>

#include "core/connection.h"
#include "core/secret.h"

/* None of these needs escaping, so the URL that is signed is the one that the store sees. */
static bool check_names(const struct bucket_spec *spec, struct error *err)
{
	const struct {
		const char *field, *value, *pattern, *rule;
	} names[] = {
		{ "region", spec->region, "^[\\w-]+$", "letters, digits, _ and -" },
		{ "bucket", spec->bucket, "^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$",
		  "3 to 63 of a-z, 0-9, dot and -" },
		{ "prefix", spec->prefix, "^([\\w-][\\w.-]*+(/|$))*$",
		  "a path such as agents/production, of letters, digits, dot, _ and -" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (!g_str_is_ascii(names[i].value) ||
		    !g_regex_match_simple(names[i].pattern, names[i].value, G_REGEX_DOLLAR_ENDONLY,
					  0))
			return fail_field(err, names[i].field, "must be %s.", names[i].rule);
	}
	return true;
}

static bool settle_url(struct bucket *bucket, const struct bucket_spec *spec, struct error *err)
{
	g_autofree char *endpoint = g_strstrip(g_strdup(spec->endpoint));

	if (!connection_check_url("endpoint", endpoint, &bucket->is_local, err))
		return false;

	g_autoptr(GUri) parts = g_uri_parse(endpoint, G_URI_FLAGS_ENCODED, NULL);
	const char *host = strstr(endpoint, "://") + strlen("://");
	const char *slash = *spec->prefix && !g_str_has_suffix(spec->prefix, "/") ? "/" : "";

	if (!spec->path_style && g_hostname_is_ip_address(g_uri_get_host(parts)))
		return fail_field(err, "path_style", "must be true for an IP address.");
	bucket->url = spec->path_style ? g_strconcat(endpoint, "/", spec->bucket, "/", spec->prefix,
						     slash, NULL)
				       : g_strconcat(g_uri_get_scheme(parts), "://", spec->bucket,
						     ".", host, "/", spec->prefix, slash, NULL);
	return true;
}

static bool settle_key(const char *field, const char *text, char **out, struct error *err)
{
	if (!secret_expand(field, text, out, err))
		return false;
	if (!*out)
		return fail_rule(err, field, "required", "is required.");
	return !strpbrk(*out, "\r\n") || fail_field(err, field, "cannot hold a line break.");
}

bool bucket_init(struct bucket *bucket, const struct bucket_spec *spec, struct error *err)
{
	*bucket = (struct bucket){ .region = g_strdup(spec->region) };
	return check_names(spec, err) && settle_url(bucket, spec, err) &&
	       settle_key("access_key_id", spec->access_key_id, &bucket->access_key_id, err) &&
	       settle_key("secret_access_key", spec->secret_access_key, &bucket->secret_access_key,
			  err);
}

void bucket_clear(struct bucket *bucket)
{
	g_free(bucket->url);
	g_free(bucket->region);
	g_free(bucket->access_key_id);
	g_free(bucket->secret_access_key);
	*bucket = (struct bucket){ 0 };
}
