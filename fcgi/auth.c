#include "fcgi/auth.h"

#include <string.h>

#include "base/address.h"
#include "core/api_key.h"
#include "core/workspace.h"
#include "fcgi/cookie.h"
#include "fcgi/peer.h"

#define NEEDS_A_KEY " To allow that, give the server an API key."

static const char *variable(const struct request *req, const char *name)
{
	return request_variable(req, name) ?: "";
}

static bool is_own_user(const struct request *req)
{
	struct endpoint client = { variable(req, "CLIENT_ADDRESS"), variable(req, "CLIENT_PORT") };
	struct endpoint server = { variable(req, "SERVER_ADDRESS"), variable(req, "SERVER_PORT") };
	uid_t uid;

	return address_is_loopback(client.address) && peer_find_uid(client, server, &uid) &&
	       (uid == 0 || uid == getuid());
}

/* Any other name could be one that a web page's owner has pointed at 127.0.0.1. */
static bool is_local_host(const char *host)
{
	bool bracketed = host[0] == '[';
	g_autofree char *name =
		g_strndup(host + bracketed, strcspn(host + bracketed, bracketed ? "]" : ":"));

	return address_is_local_host(name);
}

static bool admit_without_key(const struct request *req, struct error *err)
{
	const char *host = variable(req, "HOST");
	const char *origin = request_variable(req, "ORIGIN");

	if (!is_local_host(host))
		return fail(err, ERR_FORBIDDEN,
			    "The Host %s is not this machine's loopback." NEEDS_A_KEY, host);
	if (origin && !(g_str_has_prefix(origin, "http://") &&
			!g_ascii_strcasecmp(origin + strlen("http://"), host)))
		return fail(err, ERR_FORBIDDEN, "The Origin %s is not this server." NEEDS_A_KEY,
			    origin);
	if (request_variable(req, "FORWARDED"))
		return fail(err, ERR_FORBIDDEN, "The request came through a proxy." NEEDS_A_KEY);
	if (!is_own_user(req))
		return fail(
			err, ERR_FORBIDDEN,
			"The request is not from the OS user that runs the server." NEEDS_A_KEY);
	return true;
}

static bool authenticate(struct request *req, struct api_key *key, struct error *err)
{
	static const char scheme[] = "Bearer ";
	const char *authorization = variable(req, "AUTHORIZATION");
	const char *header = request_variable(req, "X_API_KEY");
	const char *bearer = g_ascii_strncasecmp(authorization, scheme, strlen(scheme))
				     ? NULL
				     : authorization + strlen(scheme);

	/* No page of another origin can send that header, so none can act with the cookie. */
	req->is_by_cookie = !bearer && !header && request_variable(req, "SIGN_IN_PROOF");
	if (req->is_by_cookie) {
		struct sign_in sign_in = cookie_read(req);

		return sign_in_authenticate(req->db, &sign_in, key, err);
	}
	if (!bearer && !header)
		return fail(
			err, ERR_UNAUTHENTICATED,
			"Send an API key, as \"Authorization: Bearer KEY\" or \"x-api-key: KEY\".");
	if (bearer && header && strcmp(bearer, header) != 0)
		return fail(err, ERR_UNAUTHENTICATED,
			    "Authorization and x-api-key hold different keys.");
	return api_key_authenticate(req->db, bearer ?: header, key, err);
}

bool auth_admit(struct request *req, bool is_public, struct error *err)
{
	struct api_key key;
	bool has_keys;

	req->project = PROJECT_DEFAULT;
	if (!api_key_any(req->db, &has_keys, err))
		return false;
	if (!has_keys)
		return admit_without_key(req, err);
	if (!authenticate(req, &key, err))
		return is_public && err->kind == ERR_UNAUTHENTICATED;
	req->project = key.project;
	req->key_pk = key.pk;
	return true;
}
