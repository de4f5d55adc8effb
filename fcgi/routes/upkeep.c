#include <unistd.h>

#include "base/emit.h"
#include "core/config.h"
#include "core/stack.h"
#include "fcgi/route.h"

struct rotate_input {
	const char *secret_key;
};

static const struct field rotate_fields[] = {
	{ FIELD(rotate_input, secret_key), .min = 16, .max = KEYRING_MAX_TEXT_BYTES,
	  .doc = "The next value of " KEYRING_VARIABLE ", if the server has that set." },
	{ 0 },
};

static bool handle_rotate(struct request *req, struct error *err)
{
	const struct rotate_input *input = req->input;

	return keyring_rotate(req->db, input->secret_key, req->reply, err);
}

/* A server that could not come back is better left running. */
static bool prepare_restart(struct request *req, struct error *err)
{
	auto_config struct config config = { 0 };

	req->status = 202;
	return config_read(stack.workspace.paths.config, &config, err) ||
	       fail_within(err, "Not restarted. ");
}

/* The supervisor lets the pool finish its requests, so this one still gets its reply. */
static bool handle_restart(struct request *req, struct error *err)
{
	if (!keyring_check_stored(req->db, err))
		return fail_within(err, "Not restarted. ");
	if (kill(getppid(), STACK_RESTART_SIGNAL))
		return fail_errno(err, "Cannot signal the supervisor");
	emit_object(req->reply, NULL);
	emit_bool(req->reply, "restarting", true);
	emit_text(req->reply, "status", "scheduled");
	emit_object_end(req->reply);
	return true;
}

const struct route upkeep_routes[] = {
	{ "POST", "/v1/x/secrets/rotate", handle_rotate, ACCESS_WRITE, .body = rotate_fields,
	  .input_size = sizeof(struct rotate_input), .reply = "SecretRotation",
	  .summary = "Seal every secret with a new key" },
	{ "POST", "/v1/x/restart", handle_restart, ACCESS_WRITE, .prepare = prepare_restart,
	  .reply = "RestartAccepted",
	  .summary = "Let running turns finish, and start the server again" },
	{ 0 },
};
