#include "base/emit.h"
#include "fcgi/cookie.h"
#include "fcgi/route.h"

/* Leaves the object open. */
static bool begin_reply(struct request *req, int64_t key_pk, struct error *err)
{
	g_autofree char *key_name = NULL;
	bool has_keys;

	if (!api_key_any(req->db, &has_keys, err) ||
	    (key_pk && !api_key_load_name(req->db, key_pk, &key_name, err)))
		return false;
	emit_object(req->reply, NULL);
	emit_text(req->reply, "type", "sign_in");
	emit_bool(req->reply, "required", has_keys);
	emit_bool(req->reply, "signed_in", key_pk);
	emit_text(req->reply, "key_name", key_name);
	return true;
}

static bool handle_get(struct request *req, struct error *err)
{
	if (!begin_reply(req, req->key_pk, err))
		return false;
	emit_object_end(req->reply);
	return true;
}

static bool handle_create(struct request *req, struct error *err)
{
	struct sign_in sign_in;

	if (!req->key_pk)
		return fail(err, ERR_CONFLICT, "This server has no API key, so nobody signs in.");
	if (req->is_by_cookie)
		return fail(err, ERR_FORBIDDEN, "Signing in again takes the API key itself.");
	if (!sign_in_create(req->db, req->key_pk, &sign_in, err) ||
	    !begin_reply(req, req->key_pk, err))
		return false;
	cookie_set(req, &sign_in);
	emit_text(req->reply, "proof", sign_in.proof.text);
	emit_time(req->reply, "expires_at", sign_in.expires_at_ms);
	emit_object_end(req->reply);
	return true;
}

static bool handle_delete(struct request *req, struct error *err)
{
	struct sign_in sign_in = cookie_read(req);

	if (!sign_in_end(req->db, &sign_in, err) || !begin_reply(req, 0, err))
		return false;
	cookie_set(req, NULL);
	emit_object_end(req->reply);
	return true;
}

const struct route sign_in_routes[] = {
	{ "GET", "/v1/x/sign-in", handle_get, ACCESS_PUBLIC, .reply = "SignIn",
	  .summary = "Say whether this browser has to sign in" },
	{ "POST", "/v1/x/sign-in", handle_create, ACCESS_WRITE, .reply = "SignIn",
	  .summary = "Exchange an API key for a cookie and its proof" },
	{ "DELETE", "/v1/x/sign-in", handle_delete, ACCESS_WRITE, .reply = "SignIn",
	  .summary = "Sign this browser out" },
	{ 0 },
};
