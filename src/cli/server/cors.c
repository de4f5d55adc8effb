#include "cli/server/cors.h"

#include <string.h>

/* Credentials are not allowed, so no other origin can use a sign-in. */
static const char headers[] = "add_header Access-Control-Allow-Origin $allowed_origin always;\n"
			      "add_header Access-Control-Expose-Headers * always;\n"
			      "add_header Vary Origin always;";

static const char preflight[] = "if ($request_method = OPTIONS) { rewrite ^ /.preflight last; }\n"
				"location = /.preflight {\n"
				"internal;\n"
				"@CORS_HEADERS@\n"
				"add_header Access-Control-Allow-Methods *;\n"
				"add_header Access-Control-Allow-Headers \"authorization, *\";\n"
				"add_header Access-Control-Max-Age 7200;\n"
				"return 204;\n"
				"}";

static bool add_origin(GString *map, char *origin, struct error *err)
{
	if (g_str_has_suffix(origin, "/"))
		origin[strlen(origin) - 1] = '\0';
	if (!g_regex_match_simple("^https?://[][a-z0-9.:-]+$", origin,
				  G_REGEX_CASELESS | G_REGEX_RAW, 0))
		return fail(err, ERR_INVALID,
			    CORS_VARIABLE
			    " lists %s, which is not an origin such as https://app.example.",
			    origin);
	g_string_append_printf(map, "\"~*^\\Q%s\\E$\" $http_origin;\n", origin);
	return true;
}

bool cors_fill(GString *config, struct error *err)
{
	g_auto(GStrv) origins = g_strsplit(g_getenv(CORS_VARIABLE) ?: "", ",", -1);
	g_autoptr(GString) map = g_string_new(NULL);

	for (char **origin = origins; *origin; origin++) {
		if (*g_strstrip(*origin) && !add_origin(map, *origin, err))
			return false;
	}
	g_string_replace(config, "@CORS_ORIGINS@", map->str, 0);
	g_string_replace(config, "@CORS_PREFLIGHT@", map->len ? preflight : "", 0);
	g_string_replace(config, "@CORS_HEADERS@", map->len ? headers : "", 0);
	return true;
}
