#include "core/settings.h"

#include <string.h>

#include "core/preset.h"
#include "core/secret.h"

#define KEY_OWNER "the settings"
#define OPTIONS_FIELD(table) MEMBER("options", FIELD_OBJECT), .members = (table)
#define PROVIDER_FIELD(...) MEMBER("provider", FIELD_TEXT), .required = true, CHOICES(__VA_ARGS__)
#define SECTION(key, table) MEMBER(key, FIELD_OBJECT), .required = true, .members = (table)

const struct field settings_model_options[] = {
	{ MEMBER("model", FIELD_TEXT), .min = 1, .max = 256, .doc = "What `default` means." },
	{ MEMBER("api", FIELD_TEXT), .choices = wire_format_names,
	  .doc = "If not the vendor's usual." },
	{ MEMBER("region", FIELD_TEXT), CHOICES("global_en", "cn_zh"), .doc = "For MiniMax." },
	PRESET_LIMIT_FIELDS,
	{ 0 },
};

const struct field settings_loop_options[] = {
	{ FIELD(limits, default_max_steps), .min = 1, .max = 1000000,
	  .doc = "Replies to one message." },
	{ FIELD(limits, max_repeated_calls), .min = 2, .max = 1000000,
	  .doc = "Replies in a row with the same calls and results." },
	{ FIELD(limits, turn_seconds), .min = 1, .max = G_MAXINT32,
	  .doc = "The longest a turn may run." },
	{ FIELD(limits, model_attempts), .min = 1, .max = 1000,
	  .doc = "Failed model requests in a row." },
	{ FIELD(limits, model_silence_seconds), .min = 1, .max = 86400,
	  .doc = "The longest a provider may send nothing." },
	{ FIELD(limits, drain_seconds), .max = 86400,
	  .doc = "How long a server that is stopping waits for turns." },
	{ FIELD(limits, max_concurrent_runs), .min = 1, .max = 10000,
	  .doc = "Turns that run at once. Others wait in the queue." },
	{ 0 },
};

const struct field settings_sandbox_options[] = {
	{ FIELD(limits, timeout_seconds), .min = 1, .max = 86400,
	  .doc = "The longest a command may run." },
	{ FIELD(limits, max_sandboxes), .min = 1, .max = 10000,
	  .doc = "Sandboxes that sessions have at once." },
	{ FIELD(limits, max_snapshots), .min = 2, .max = 1000000,
	  .doc = "Generations of its workspace that a session keeps." },
	{ FIELD(limits, max_snapshot_mib), .min = 1, .max = 1 << 20,
	  .doc = "The largest workspace that a snapshot takes." },
	{ 0 },
};

static const struct limits default_limits = {
	.default_max_steps = 1000,
	.max_repeated_calls = 30,
	.turn_seconds = 6 * 60 * 60,
	.model_attempts = 6,
	.model_silence_seconds = 300,
	.drain_seconds = 30,
	.max_concurrent_runs = 2000,
	.timeout_seconds = 295,
	.max_sandboxes = 512,
	.max_snapshots = 200,
	.max_snapshot_mib = 4096,
};

static const struct field no_options[] = { { 0 } };

static const struct field model_fields[] = {
	{ MEMBER("vendor", FIELD_TEXT), .required = true },
	{ MEMBER("base_url", FIELD_TEXT), .min = 1, .max = 2048 },
	{ MEMBER("api_key", FIELD_TEXT), .min = 1, .max = 8192 },
	{ OPTIONS_FIELD(settings_model_options) },
	{ 0 },
};

static const struct field loop_fields[] = {
	{ PROVIDER_FIELD("builtin", "harness", "codex", "claude") },
	{ OPTIONS_FIELD(settings_loop_options) },
	{ 0 },
};

static const struct field metadata_fields[] = {
	{ PROVIDER_FIELD("sqlite", "postgres", "mysql") },
	{ OPTIONS_FIELD(no_options) },
	{ 0 },
};

const struct field settings_artifact_options[] = {
	{ MEMBER("base_path", FIELD_TEXT), CHOICES("files") },
	{ MEMBER("connection", FIELD_TEXT), .doc = "For s3: the name of a storage connection." },
	{ MEMBER("cache_mib", FIELD_INTEGER), .max = G_MAXINT32,
	  .doc = "For s3: how much of it to keep on the local disk as well. Defaults to 10240." },
	{ 0 },
};

static const struct field artifact_fields[] = {
	{ PROVIDER_FIELD("local", "s3") },
	{ OPTIONS_FIELD(settings_artifact_options) },
	{ 0 },
};

static const struct field storage_fields[] = {
	{ SECTION("metadata", metadata_fields) },
	{ SECTION("artifacts", artifact_fields) },
	{ 0 },
};

static const struct field memory_fields[] = {
	{ MEMBER("enabled", FIELD_BOOL), .required = true },
	{ PROVIDER_FIELD("sqlite", "memu", "mem0") },
	{ OPTIONS_FIELD(no_options) },
	{ 0 },
};

static const struct field sandbox_fields[] = {
	{ PROVIDER_FIELD("local", "docker", "kubernetes", "remote") },
	{ OPTIONS_FIELD(settings_sandbox_options) },
	{ 0 },
};

const struct field settings_fields[] = {
	{ MEMBER("schema_version", FIELD_INTEGER), .required = true, .min = 1, .max = 1 },
	{ SECTION("model", model_fields) },
	{ SECTION("loop_engine", loop_fields) },
	{ SECTION("storage", storage_fields) },
	{ SECTION("memory", memory_fields) },
	{ SECTION("sandbox", sandbox_fields) },
	{ 0 },
};

static json_object *options_of(json_object *document, const char *section)
{
	return json_get(json_get(document, section), "options");
}

static void add_default_limits(json_object *options, const struct field *table)
{
	for (; table->name; table++)
		json_object_object_add(
			options, table->name,
			json_object_new_int64(
				*(const int64_t *)((const char *)&default_limits + table->offset)));
}

json_object *settings_defaults(void)
{
	json_object *document = json_parse_stored(
		"{\"schema_version\":1,\"model\":{\"vendor\":\"anthropic\",\"options\":{}},"
		"\"loop_engine\":{\"provider\":\"builtin\",\"options\":{}},"
		"\"storage\":{\"metadata\":{\"provider\":\"sqlite\",\"options\":{}},"
		"\"artifacts\":{\"provider\":\"local\",\"options\":{\"base_path\":\"files\"}}},"
		"\"memory\":{\"enabled\":true,\"provider\":\"sqlite\",\"options\":{}},"
		"\"sandbox\":{\"provider\":\"local\",\"options\":{}}}");

	add_default_limits(options_of(document, "loop_engine"), settings_loop_options);
	add_default_limits(options_of(document, "sandbox"), settings_sandbox_options);
	return document;
}

static void add_missing(json_object *object, json_object *defaults)
{
	json_object_object_foreach(defaults, key, value) {
		if (!json_get(object, key))
			json_set(object, key, value);
		else if (json_object_is_type(value, json_type_object))
			add_missing(json_get(object, key), value);
	}
}

void settings_normalize(json_object *document)
{
	auto_json json_object *defaults = settings_defaults();
	json_object *model = json_get(document, "model");

	add_missing(document, defaults);
	json_object_object_add(
		model, "vendor",
		json_object_new_string(vendor_find(json_get_text(model, "vendor"))->name));
}

static bool read_limits(json_object *options, const struct field *table, struct limits *limits,
			struct error *err)
{
	return !options || field_decode(table, options, limits, err);
}

bool settings_load(struct db *db, struct settings *out, struct error *err)
{
	auto_stmt sqlite3_stmt *stmt =
		query_start(db, "SELECT revision, was_edited, document FROM settings", NULL, err);
	struct limits limits = default_limits;

	if (!query_find(stmt, "settings document", "1", err))
		return false;

	auto_json json_object *document = json_parse_stored(column_text(stmt, 2));

	if (!read_limits(options_of(document, "loop_engine"), settings_loop_options, &limits,
			 err) ||
	    !read_limits(options_of(document, "sandbox"), settings_sandbox_options, &limits, err))
		return false;
	*out = (struct settings){ column_int(stmt, 0), column_int(stmt, 1),
				  g_steal_pointer(&document), limits };
	return true;
}

void settings_clear(struct settings *settings)
{
	g_clear_pointer(&settings->document, json_object_put);
}

static const char *literal_key(json_object *document)
{
	const char *key = json_get_text(json_get(document, "model"), "api_key");

	return key && !secret_is_reference(key) ? key : NULL;
}

json_object *settings_mask(json_object *document)
{
	json_object *copy = NULL;

	json_object_deep_copy(document, &copy, NULL);
	if (literal_key(copy))
		json_object_object_add(json_get(copy, "model"), "api_key",
				       json_object_new_string(SECRET_MASK));
	return copy;
}

bool settings_save(struct db *db, json_object *document, bool is_edit, struct error *err)
{
	static const char sql[] =
		"UPDATE settings SET revision = revision + 1, document = ?1, was_edited = ?2";
	auto_json json_object *masked = settings_mask(document);
	g_autofree char *text = json_to_text(masked);
	const char *key = literal_key(document);

	return (!g_strcmp0(key, SECRET_MASK) || secret_store(db, KEY_OWNER, key, err)) &&
	       query_run(db, sql, ARGS(text, is_edit), err);
}

bool settings_match(struct db *db, json_object *document, const struct settings *stored, bool *out,
		    struct error *err)
{
	auto_json json_object *masked = settings_mask(document);
	g_autofree char *key = NULL;

	if (!secret_load(db, KEY_OWNER, &key, err))
		return false;
	*out = json_object_equal(masked, stored->document) &&
	       !g_strcmp0(key, literal_key(document));
	return true;
}

bool settings_model_key(struct db *db, json_object *model, char **out, struct error *err)
{
	if (json_text_is(model, "api_key", SECRET_MASK))
		return secret_load(db, KEY_OWNER, out, err);
	*out = g_strdup(json_get_text(model, "api_key"));
	return true;
}

bool settings_connect(json_object *model, const char *api_key, struct connection *out,
		      struct error *err)
{
	json_object *options = json_get(model, "options");
	struct connection_spec spec = { .vendor = json_get_text(model, "vendor"),
					.base_url = json_get_text(model, "base_url"),
					.api = json_get_text(options, "api"),
					.api_key = api_key };

	if (json_get(options, "region") && !json_text_is(model, "vendor", "minimax"))
		return fail_field(err, "model.options.region", "is only for minimax.");
	if (!spec.base_url && json_text_is(options, "region", "cn_zh"))
		spec.base_url = "https://api.minimaxi.com/v1";
	if (!api_key && json_get(model, "api_key"))
		return fail_rule(err, "model.api_key", "secret_not_configured",
				 "stands for a stored key, and there is none.");
	if (connection_init(out, &spec, err))
		return true;
	error_nest_field(err, "model");
	return false;
}
