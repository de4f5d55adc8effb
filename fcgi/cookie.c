#include "fcgi/cookie.h"

#include <stdlib.h>
#include <string.h>

/* Has the port that the browser sees, since the servers of one host share its cookies. */
static char *name_and_equals(const struct request *req)
{
	const char *colon = strrchr(request_variable(req, "HOST") ?: "", ':');

	return g_strdup_printf("managed_agents_%lu=", colon ? strtoul(colon + 1, NULL, 10) : 0);
}

struct sign_in cookie_read(const struct request *req)
{
	g_auto(GStrv) cookies = g_strsplit(request_variable(req, "COOKIE") ?: "", ";", -1);
	g_autofree char *prefix = name_and_equals(req);
	struct sign_in sign_in = { .proof = id_from(request_variable(req, "SIGN_IN_PROOF")) };

	for (char **cookie = cookies; *cookie; cookie++) {
		if (g_str_has_prefix(g_strstrip(*cookie), prefix))
			sign_in.cookie = id_from(*cookie + strlen(prefix));
	}
	return sign_in;
}

void cookie_set(struct request *req, const struct sign_in *sign_in)
{
	g_autofree char *prefix = name_and_equals(req);
	bool is_over_tls = g_str_has_prefix(request_variable(req, "ORIGIN") ?: "", "https://");

	req->headers = g_strdup_printf(
		"Set-Cookie: %s%s; Max-Age=%d; Path=/v1; HttpOnly; SameSite=Strict%s\r\n", prefix,
		sign_in ? sign_in->cookie.text : "", sign_in ? SIGN_IN_SECONDS : 0,
		is_over_tls ? "; Secure" : "");
}
