#include "jobs/model/probe.h"

#include "base/emit.h"
#include "jobs/model/catalogue.h"
#include "jobs/model/model.h"

enum { SILENCE_SECONDS = 30, OUTPUT_TOKENS = 16 /* the least that OpenAI takes */ };

#define GREETING "{\"role\":\"user\",\"content\":[{\"type\":\"text\",\"text\":\"Say OK.\"}]}"

static bool greet(const struct target *target, struct wakeup *wakeup, long *status,
		  struct error *err)
{
	auto_json json_object *entry = json_parse_stored(GREETING);
	auto_reply struct reply reply = { 0 };
	struct conversation conversation;
	struct model_request request = { .target = target,
					 .silence_seconds = SILENCE_SECONDS,
					 .is_plain = true,
					 .max_output_tokens = OUTPUT_TOKENS,
					 .conversation = &conversation };

	reply_init(&reply);
	conversation_init(&conversation);
	model_wire(target)->add_entry(&conversation, entry);

	bool ok = model_ask(&request, NULL, wakeup, &reply, err);

	conversation_clear(&conversation);
	*status = reply.status;
	return ok;
}

static void write_check(GString *out, const char *name, const char *status, const char *message)
{
	emit_object(out, NULL);
	emit_text(out, "name", name);
	emit_text(out, "status", status);
	emit_text(out, "message", message);
	emit_object_end(out);
}

/* `failure` is NULL if it worked. `status` tells how far a request that failed got. */
static void write_checks(GString *out, const struct target *target, long status,
			 const char *failure)
{
	const struct connection *connection = &target->connection;

	write_check(out, "vendor", "ok", connection->vendor->label);
	write_check(out, "base_url", status ? "ok" : "failed",
		    status ? "The provider answered." : failure);
	if (status == 401 || status == 403)
		write_check(out, "api_key", "failed", failure);
	else if (!connection->api_key)
		write_check(out, "api_key", "skipped", "There is none.");
	else if (failure)
		write_check(out, "api_key", "skipped", "The request failed for another reason.");
	else
		write_check(out, "api_key", "ok", "The provider took it.");
}

void probe_run(const struct target *target, struct wakeup *wakeup, GString *out)
{
	auto_json json_object *models = NULL;
	struct error err;
	long status = 0;
	bool ok = target->model || target->problem
			  ? greet(target, wakeup, &status, &err)
			  : catalogue_fetch(&target->connection, wakeup, &models, &status, &err);
	g_autofree char *success =
		models ? g_strdup_printf("Models listed: %zu.", json_count(models))
		       : g_strconcat(target->model, " answered.", NULL);

	emit_object(out, NULL);
	emit_text(out, "area", "model");
	emit_bool(out, "ok", ok);
	emit_text(out, "status", ok ? "ok" : "failed");
	emit_array(out, "checks");
	if (!target->problem)
		write_checks(out, target, status, ok ? NULL : err.message);
	write_check(out, "connection", ok ? "ok" : "failed", ok ? success : err.message);
	emit_array_end(out);
	emit_members(out, "{\"errors\":[],\"warnings\":[]}");
	emit_object_end(out);
}
