#include "jobs/model/catalogue.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "jobs/model/endpoint.h"

enum { TIMEOUT_MS = 30000, MAX_BYTES = 16 << 20, MAX_PAGES = 20, MAX_DOLLARS = 100000 };

struct download {
	const struct connection *connection;
	struct wakeup *wakeup;
	int64_t deadline_ms;
	long *status;
	GString *body;
	size_t total_bytes;
};

static bool on_data(void *context, const char *bytes, size_t size, struct error *err)
{
	struct download *download = context;

	download->total_bytes += size;
	if (download->total_bytes > MAX_BYTES)
		return fail(err, ERR_TOO_LARGE, "It is larger than %d MiB.", MAX_BYTES >> 20);
	g_string_append_len(download->body, bytes, (gssize)size);
	return true;
}

static int64_t on_lull(void *context)
{
	return ((const struct download *)context)->deadline_ms;
}

static bool fetch_page(struct download *download, const char *path, json_object **out,
		       struct error *err)
{
	g_autoptr(GString) body_start = g_string_new(NULL);
	struct http_response response = { .body_start = body_start };
	struct http_request request = { .deadline_ms = download->deadline_ms,
					.on_data = on_data,
					.on_lull = on_lull,
					.context = download };
	const GString *body = g_string_truncate(download->body, 0);
	bool transferred = endpoint_send(download->connection, path, request, download->wakeup,
					 &response, err);

	*download->status = response.status;
	if (!transferred)
		return false;
	if (response.status < 300)
		return endpoint_parse(download->connection, body->str, body->len, out, err);

	auto_json json_object *json = endpoint_parse_failure(download->connection, body_start);

	reply_fail(&(struct reply){ 0 }, response.status, json_get(json, "error") ?: json, err);
	return endpoint_mask_error(download->connection, err);
}

/* OpenRouter gives dollars a token, in a string, and -1 where it depends on the route. */
static bool write_rate(GString *out, const char *key, const char *per_token)
{
	char *end = NULL, text[G_ASCII_DTOSTR_BUF_SIZE];
	double dollars = per_token && *per_token ? g_ascii_strtod(per_token, &end) * 1e6 : -1;

	if (!(dollars >= 0 && dollars <= MAX_DOLLARS) || *end)
		return false;
	emit_json(out, key, g_ascii_formatd(text, sizeof(text), "%.12g", dollars));
	return true;
}

static void write_price(GString *out, json_object *pricing)
{
	g_autoptr(GString) price = g_string_new("{");
	bool is_known = write_rate(price, "input", json_get_text(pricing, "prompt")) &&
			write_rate(price, "output", json_get_text(pricing, "completion"));

	write_rate(price, "cache_read", json_get_text(pricing, "input_cache_read"));
	write_rate(price, "cache_write", json_get_text(pricing, "input_cache_write"));
	emit_object_end(price);
	emit_json(out, "price", is_known ? price->str : NULL);
}

static void write_limit(GString *out, const char *key, int64_t tokens)
{
	if (tokens > 0 && tokens <= G_MAXINT32)
		emit_int(out, key, tokens);
	else
		emit_null(out, key);
}

/* As Anthropic, OpenRouter, vLLM and llama-server name it. */
static int64_t context_window(json_object *model)
{
	static const char *const keys[] = { "max_input_tokens", "context_length", "max_model_len" };

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		if (json_get_int(model, keys[i]))
			return json_get_int(model, keys[i]);
	}
	return json_get_int(json_get(model, "meta"), "n_ctx");
}

static void add_model(json_object *models, const struct vendor *vendor, json_object *model)
{
	g_autoptr(GString) out = g_string_new(NULL);
	const char *id = json_get_text(model, "id");

	if (!id)
		return;
	/* Gemini lists names that its requests do without. */
	if (!strcmp(vendor->name, "gemini") && g_str_has_prefix(id, "models/"))
		id += strlen("models/");
	emit_object(out, NULL);
	emit_text(out, "id", id);
	emit_text(out, "name", json_get_text(model, "display_name") ?: json_get_text(model, "name") ?: id);
	write_limit(out, "context_window", context_window(model));
	write_limit(
		out, "max_output_tokens",
		json_get_int(model, "max_tokens")
			?: json_get_int(json_get(model, "top_provider"), "max_completion_tokens"));
	write_price(out, json_get(model, "pricing"));
	emit_object_end(out);
	json_object_array_add(models, json_parse_stored(out->str));
}

/* Only Anthropic's list comes in pages. */
static bool fetch_pages(struct download *download, json_object *models, struct error *err)
{
	bool is_paged = download->connection->wire == WIRE_MESSAGES;
	g_autoptr(GString) path = g_string_new(is_paged ? "/models?limit=1000" : "/models");
	size_t first_size = path->len;

	for (int count = 0; count < MAX_PAGES; count++) {
		auto_json json_object *page = NULL;

		if (!fetch_page(download, path->str, &page, err))
			return false;
		/* Ollama has null for an empty list. */
		if (!json_has(page, "data"))
			return fail(err, ERR_UPSTREAM, "The answer is not a list.");
		json_each(model, json_get(page, "data"))
			add_model(models, download->connection->vendor, model);
		if (!is_paged || !json_get_bool(page, "has_more") ||
		    !json_get_text(page, "last_id"))
			return true;
		g_string_append(g_string_truncate(path, first_size), "&after_id=");
		g_string_append_uri_escaped(path, json_get_text(page, "last_id"), NULL, false);
	}
	return fail(err, ERR_UPSTREAM, "It has more than %d pages.", MAX_PAGES);
}

bool catalogue_fetch(const struct connection *connection, struct wakeup *wakeup, json_object **out,
		     long *status, struct error *err)
{
	g_autoptr(GString) body = g_string_new(NULL);
	struct download download = { connection, wakeup, clock_steady_ms() + TIMEOUT_MS, status,
				     .body = body };
	auto_json json_object *models = json_object_new_array();

	if (!fetch_pages(&download, models, err)) {
		err->kind = ERR_UPSTREAM;
		return fail_within(err, "Cannot get the list of models from %s. ",
				   connection->name);
	}
	*out = g_steal_pointer(&models);
	return true;
}

json_object *catalogue_find(json_object *models, const char *id)
{
	json_each(model, models) {
		if (json_text_is(model, "id", id))
			return model;
	}
	return NULL;
}
