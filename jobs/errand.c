#include "jobs/errand.h"

#include <sys/eventfd.h>

#include "base/emit.h"
#include "base/lock.h"
#include "core/change.h"
#include "core/notice.h"
#include "core/preset.h"
#include "core/provider.h"
#include "core/stack.h"
#include "jobs/blobs.h"
#include "jobs/model/catalogue.h"
#include "jobs/model/probe.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/storage/trial.h"

enum { MAX_THREADS = 8, MAX_WAITING = 64 };

struct errand {
	GString *text;
	int pipe;

	json_object *json;
	struct wakeup wakeup;
	GString *reply;
};

static struct {
	GThreadPool *threads;
	GMutex lock; /* of `db`, which nobody holds while a provider is asked */
	struct db *db;
} errands;

/* The caller holds the lock. Most servers seldom have an errand, and a connection takes memory. */
static struct db *database(void)
{
	return errands.db = errands.db ?: stack_connect();
}

static bool resolve_settings(json_object *json, GArray **targets, struct error *err)
{
	LOCK_SCOPE(&errands.lock);
	/* Of a document, only `model` counts here. */
	const struct settings candidate = { .document = json };

	return targets_resolve(database(), json_get_int(json, "project"), &candidate, "default",
			       targets, err);
}

static bool test_settings(struct errand *errand, struct error *err)
{
	g_autoptr(GArray) targets = NULL;

	if (!resolve_settings(errand->json, &targets, err))
		return false;
	probe_run(&g_array_index(targets, struct target, 0), &errand->wakeup, errand->reply);
	return true;
}

/* To the `provider` that `json` names. */
static bool connect_provider(json_object *json, struct connection *out, struct error *err)
{
	LOCK_SCOPE(&errands.lock);
	const struct vendor *vendor;
	int64_t pk;

	return provider_find(database(), json_get_text(json, "provider"), &pk, &vendor, err) &&
	       provider_connect(database(), pk, out, err);
}

static bool test_provider(struct errand *errand, struct error *err)
{
	__attribute__((cleanup(target_clear))) struct target target = { 0 };

	if (!connect_provider(errand->json, &target.connection, err))
		return false;

	const struct vendor *vendor = target.connection.vendor;
	/* For a server that could be any, the default is only a placeholder. */
	const char *usual = vendor->base_url ? vendor->default_model : NULL;

	target.model = g_strdup(json_get_text(errand->json, "model") ?: usual);
	probe_run(&target, &errand->wakeup, errand->reply);
	return true;
}

static bool list_models(struct errand *errand, struct error *err)
{
	auto_connection struct connection connection = { 0 };
	auto_json json_object *models = NULL;
	long status;

	if (!connect_provider(errand->json, &connection, err) ||
	    !catalogue_fetch(&connection, &errand->wakeup, &models, &status, err))
		return false;
	emit_object(errand->reply, NULL);
	emit_tree(errand->reply, "data", models);
	emit_object_end(errand->reply);
	return true;
}

/* A price that there is already stays. */
static bool adopt_price(struct db *db, const struct connection *connection, json_object *listed,
			struct error *err)
{
	json_object *rates = json_get(listed, "price");
	g_autoptr(GString) unused = g_string_new(NULL);
	struct price price;

	if (!price_load(db, connection->name, connection->vendor->name, json_get_text(listed, "id"),
			&price, err))
		return false;
	if (price.is_known || !rates)
		return true;
	json_object_object_add(rates, "provider", json_object_new_string(connection->name));
	json_set(rates, "model", json_get(listed, "id"));
	return price_set(db, rates, unused, err);
}

static bool store_preset(struct errand *errand, const struct connection *connection,
			 json_object *listed, struct error *err)
{
	LOCK_SCOPE(&errands.lock);
	auto_txn struct db *db = database();
	json_object *body = json_get(errand->json, "body");
	int64_t project = json_get_int(errand->json, "project");

	json_set(listed, "display_name", json_get(listed, "name"));
	if (!db_begin_write(db, err) || !preset_create(db, project, body, listed, err) ||
	    !adopt_price(db, connection, listed, err) ||
	    !preset_write(db, project, json_get_text(body, "name"), errand->reply, err) ||
	    !change_append(db, project, "model_preset", NULL, NULL, err) || !db_commit(db, err))
		return false;
	notice_changed(project);
	db_await_durable(db);
	return true;
}

static bool approve_preset(struct errand *errand, struct error *err)
{
	json_object *body = json_get(errand->json, "body");
	auto_connection struct connection connection = { 0 };
	auto_json json_object *models = NULL;
	long status;

	if (!connect_provider(body, &connection, err) ||
	    !catalogue_fetch(&connection, &errand->wakeup, &models, &status, err))
		return false;

	json_object *listed = catalogue_find(models, json_get_text(body, "model"));

	if (!listed)
		return fail_field(
			err, "model",
			"is not in the catalogue of %s. To take it all the same, set verify to false.",
			connection.name);
	return store_preset(errand, &connection, listed, err);
}

static bool list_sandboxes(struct errand *errand, struct error *err)
{
	fleet_write(errand->reply);
	return true;
}

static bool test_storage(struct errand *errand, struct error *err)
{
	return trial_report(json_get_text(errand->json, "connection"), errand->reply, err);
}

static bool fetch_blob(struct errand *errand, struct error *err)
{
	auto_fd int fd = -1;

	return blobs_open(json_get_int(errand->json, "blob"), &errand->wakeup, &fd, err);
}

static bool perform(struct errand *errand, struct error *err)
{
	static const struct {
		const char *name;
		bool (*perform)(struct errand *errand, struct error *err);
	} kinds[] = {
		{ "test_settings", test_settings },   { "test_provider", test_provider },
		{ "list_models", list_models },	      { "approve_preset", approve_preset },
		{ "list_sandboxes", list_sandboxes }, { "test_storage", test_storage },
		{ "fetch_blob", fetch_blob },
	};
	auto_fd int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

	if (bell < 0)
		return fail_errno(err, "Cannot start an errand");
	errand->wakeup.fd = bell;
	if (!json_parse(errand->text->str, errand->text->len, &errand->json, err))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (json_text_is(errand->json, "do", kinds[i].name))
			return kinds[i].perform(errand, err);
	}
	return fail(err, ERR_INTERNAL, "There is no such errand.");
}

/* Frees the errand. Writing fails only if the client has left, and then nobody is to be told. */
static void conclude(struct errand *errand, const struct errand_outcome *outcome)
{
	GString *answer = g_string_truncate(errand->reply, outcome->ok ? errand->reply->len : 0);
	ssize_t written = 0;

	g_string_prepend_len(answer, (const char *)outcome, sizeof(*outcome));
	for (size_t done = 0; done < answer->len && written >= 0; done += written)
		written = write(errand->pipe, answer->str + done, answer->len - done);
	close(errand->pipe);
	json_object_put(errand->json);
	g_string_free(errand->text, true);
	g_string_free(errand->reply, true);
	g_free(errand);
}

static void on_errand(void *errand, void *unused)
{
	struct errand_outcome outcome = { 0 };

	outcome.ok = perform(errand, &outcome.error);
	conclude(errand, &outcome);
}

void errands_init(void)
{
	errands.threads = g_thread_pool_new(on_errand, NULL, MAX_THREADS, false, NULL);
}

void errand_start(const char *json, size_t size, int pipe)
{
	struct errand *errand = g_new(struct errand, 1);
	struct errand_outcome refusal = { 0 };

	*errand = (struct errand){ g_string_new_len(json, (gssize)size), pipe,
				   .reply = g_string_new(NULL) };
	if (g_thread_pool_unprocessed(errands.threads) < MAX_WAITING) {
		g_thread_pool_push(errands.threads, errand, NULL);
		return;
	}
	error_set(&refusal.error, ERR_UNAVAILABLE, NULL,
		  "%d requests are waiting for providers already. Try again soon.", MAX_WAITING);
	conclude(errand, &refusal);
}
