#include "core/preset.h"

#include <string.h>

#include "base/clock.h"
#include "base/emit.h"
#include "core/provider.h"

#define SLUGS_FIELD(key)                                                                           \
	MEMBER(key, FIELD_ARRAY), .min = 1, .max = 64,                                             \
				  ITEMS(.types = FIELD_TEXT, .min = 1, .max = 128)
#define DOLLARS_FIELD(key) MEMBER(key, FIELD_NUMBER), .max = 1000000

/* As OpenRouter names them. Its prices are dollars a million tokens. */
static const struct field max_price_fields[] = {
	{ DOLLARS_FIELD("prompt") },
	{ DOLLARS_FIELD("completion") },
	{ DOLLARS_FIELD("request") },
	{ DOLLARS_FIELD("image") },
	{ 0 },
};

static const struct field routing_fields[] = {
	{ SLUGS_FIELD("order") },
	{ SLUGS_FIELD("only") },
	{ SLUGS_FIELD("ignore") },
	{ SLUGS_FIELD("quantizations") },
	{ MEMBER("sort", FIELD_TEXT), CHOICES("price", "throughput", "latency") },
	{ MEMBER("allow_fallbacks", FIELD_BOOL) },
	{ MEMBER("require_parameters", FIELD_BOOL) },
	{ MEMBER("data_collection", FIELD_TEXT), CHOICES("allow", "deny") },
	{ MEMBER("zdr", FIELD_BOOL) },
	{ MEMBER("max_price", FIELD_OBJECT), .members = max_price_fields },
	{ 0 },
};

static const struct field budget_fields[] = {
	{ MEMBER("budget_tokens", FIELD_INTEGER), .required = true, .min = 1024,
	  .max = G_MAXINT32 },
	{ 0 },
};

static const struct variant thinking_variants[] = {
	{ .type = "adaptive" },
	{ .type = "disabled" },
	{ "enabled", .members = budget_fields },
	{ 0 },
};

static const struct field setting_fields[] = {
	{ MEMBER("effort", FIELD_TEXT),
	  CHOICES("none", "minimal", "low", "medium", "high", "xhigh", "max") },
	{ MEMBER("thinking", FIELD_OBJECT), .variants = thinking_variants,
	  .doc = "For the Messages API." },
	{ MEMBER("routing", FIELD_OBJECT), .members = routing_fields, .doc = "For OpenRouter." },
	{ MEMBER("output_schema", FIELD_OBJECT),
	  .doc = "A JSON Schema that a turn's answer must fit." },
	PRESET_LIMIT_FIELDS,
	{ 0 },
};

/* clang-format off */
#define COMMON_FIELDS \
	{ MEMBER("name", FIELD_TEXT), .required = true }, \
	{ MEMBER("display_name", FIELD_TEXT), .min = 1, .max = 256 }, \
	{ MEMBER("settings", FIELD_OBJECT), .members = setting_fields }
/* clang-format on */

const struct field preset_create_fields[] = {
	COMMON_FIELDS,
	{ MEMBER("provider", FIELD_TEXT), .required = true, .doc = "Its id or name." },
	{ MEMBER("model", FIELD_TEXT), .required = true, .min = 1, .max = 256 },
	{ MEMBER("verify", FIELD_BOOL),
	  .doc = "False takes a model that the provider does not list." },
	{ 0 },
};

const struct field preset_duplicate_fields[] = { COMMON_FIELDS, { 0 } };

enum {
	PK,
	NAME,
	DISPLAY_NAME,
	SETTINGS,
	CREATED_AT,
	ARCHIVED_AT,
	PROVIDER_PK,
	PROVIDER,
	MODEL,
	REQUEST
};

#define SELECT_PRESET                                                                                 \
	"SELECT m.pk, m.name, m.display_name, m.settings, m.created_at, m.archived_at, p.pk, p.name," \
	" m.model, m.request FROM preset m JOIN provider p ON p.pk = m.provider_pk"

static void write_row(GString *out, sqlite3_stmt *row)
{
	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, NAME));
	emit_text(out, "type", "model_preset");
	emit_text(out, "name", column_text(row, NAME));
	emit_text(out, "display_name", column_text(row, DISPLAY_NAME));
	emit_text(out, "provider", column_text(row, PROVIDER));
	emit_text(out, "model", column_text(row, MODEL));
	emit_json(out, "settings", column_text(row, SETTINGS));
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "archived_at", column_int(row, ARCHIVED_AT));
	emit_object_end(out);
}

const struct listing preset_listing = {
	LISTING_SQL(SELECT_PRESET
		    " WHERE m.project_id = :scope AND (m.archived_at IS NULL OR :include_archived)",
		    "m.pk"),
	.locate = "SELECT pk FROM preset WHERE project_id = ?1 AND name = ?2",
	.write_row = write_row,
};

/* `default` takes the first place, ahead of every preset. */
#define SELECT_MODEL(scope)                                                                            \
	"SELECT * FROM (SELECT pk + 1 AS place, name, display_name, settings, created_at, archived_at" \
	" FROM preset WHERE project_id = " scope " UNION ALL SELECT 1, 'default',"                     \
	" 'The workspace''s model', ifnull(document -> '$.model.options', '{}'), created_at, NULL FROM settings)"

static void write_model_row(GString *out, sqlite3_stmt *row)
{
	auto_json json_object *settings = json_parse_stored(column_text(row, SETTINGS));
	int64_t archived_at = column_int(row, ARCHIVED_AT);

	emit_object(out, NULL);
	emit_text(out, "id", column_text(row, NAME));
	emit_text(out, "type", "model");
	emit_text(out, "display_name", column_text(row, DISPLAY_NAME));
	emit_text(out, "lifecycle", archived_at ? "retired" : "active");
	emit_tree(out, "max_input_tokens", json_get(settings, "context_window"));
	emit_tree(out, "max_tokens", json_get(settings, "max_output_tokens"));
	emit_tree(out, "allowed_fallback_models", json_get(settings, "fallbacks"));
	emit_members(out, "{\"capabilities\":null,\"line\":null}");
	emit_time(out, "created_at", column_int(row, CREATED_AT));
	emit_time(out, "deprecated_at", archived_at);
	emit_time(out, "retires_at", archived_at);
	emit_object_end(out);
}

const struct listing preset_model_listing = {
	LISTING_SQL(
		SELECT_MODEL(
			":scope") " WHERE iif(archived_at, 'retired', 'active')"
				  " IN (SELECT value FROM json_each(ifnull(:lifecycle, '[\"active\"]')))",
		"place"),
	.locate = SELECT_MODEL("?1") " WHERE name = ?2",
	.write_row = write_model_row,
};

static sqlite3_stmt *select_preset(struct db *db, int64_t project, const char *name,
				   struct error *err)
{
	return query_start(db, SELECT_PRESET " WHERE m.project_id = ?1 AND m.name = ?2",
			   ARGS(project, name), err);
}

bool preset_write(struct db *db, int64_t project, const char *name, GString *out, struct error *err)
{
	auto_stmt sqlite3_stmt *row = select_preset(db, project, name, err);

	if (!query_find(row, "preset", name, err))
		return false;
	write_row(out, row);
	return true;
}

bool preset_write_model(struct db *db, int64_t project, const char *name, GString *out,
			struct error *err)
{
	auto_stmt sqlite3_stmt *row =
		query_start(db, preset_model_listing.locate, ARGS(project, name), err);

	if (!query_find(row, "model", name, err))
		return false;
	write_model_row(out, row);
	return true;
}

bool preset_load(struct db *db, int64_t project, const char *name, struct preset *out,
		 struct error *err)
{
	auto_stmt sqlite3_stmt *row = select_preset(db, project, name, err);
	enum query_step step = query_step(row, err);

	if (step == QUERY_FAILED)
		return false;
	*out = (struct preset){ 0 };
	if (step == QUERY_ROW)
		*out = (struct preset){ column_int(row, PROVIDER_PK), column_int(row, ARCHIVED_AT),
					g_strdup(column_text(row, MODEL)),
					json_parse_stored(column_text(row, SETTINGS)) };
	return true;
}

void preset_clear(struct preset *preset)
{
	g_free(preset->model);
	json_object_put(preset->settings);
	*preset = (struct preset){ 0 };
}

bool preset_exists(struct db *db, int64_t project, const char *name, bool *out, struct error *err)
{
	return query_exists(db, preset_listing.locate, ARGS(project, name), out, err);
}

bool preset_check_choice(struct db *db, int64_t project, json_object *model, struct error *err)
{
	const char *name = json_get_text(model, "id") ?: json_object_get_string(model);
	auto_preset struct preset preset = { 0 };

	if (!name)
		return true;
	return preset_load(db, project, name, &preset, err) &&
	       (!preset.archived ||
		fail_field(err, "model", "names the preset %s, which is archived.", name));
}

static bool check_settings(struct db *db, int64_t provider_pk, json_object *settings,
			   struct error *err)
{
	auto_connection struct connection connection = { 0 };
	json_object *schema = json_get(settings, "output_schema");

	if (!provider_connect(db, provider_pk, &connection, err))
		return false;
	if (json_get(settings, "routing") && !connection.vendor->routes)
		return fail_field(err, "settings.routing", "is only for openrouter.");
	if (json_get(settings, "thinking") && connection.wire != WIRE_MESSAGES)
		return fail_field(err, "settings.thinking",
				  "is only for the Messages API. Others take effort.");
	if (connection.wire == WIRE_MESSAGES && (json_text_is(settings, "effort", "none") ||
						 json_text_is(settings, "effort", "minimal")))
		return fail_field(err, "settings.effort", "starts at low in the Messages API.");
	if (schema && !json_text_is(schema, "type", "object"))
		return fail_field(err, "settings.output_schema.type", "must be \"object\".");
	return true;
}

static char *digest_of(json_object *body)
{
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, json_object_to_json_string(body),
					     -1);
}

bool preset_check(struct db *db, int64_t project, json_object *body, bool *exists,
		  struct error *err)
{
	const char *name = json_get_text(body, "name");
	auto_stmt sqlite3_stmt *row = select_preset(db, project, name, err);
	enum query_step step = query_step(row, err);
	g_autofree char *digest = digest_of(body);
	const struct vendor *vendor;
	int64_t provider_pk;

	if (step == QUERY_FAILED || !provider_check_name("name", name, err))
		return false;
	*exists = step == QUERY_ROW;
	if (*exists &&
	    (column_int(row, ARCHIVED_AT) || strcmp(column_text(row, REQUEST), digest) != 0))
		return fail(err, ERR_CONFLICT, "The name %s is taken, and a preset never changes.",
			    name);
	return provider_find(db, json_get_text(body, "provider"), &provider_pk, &vendor, err) &&
	       check_settings(db, provider_pk, json_get(body, "settings"), err);
}

/* The members of `patch` over those of `base`, without any that are null. */
static void write_settings(GString *out, const char *key, json_object *base, json_object *patch)
{
	emit_object(out, key);
	for (const struct field *field = setting_fields; field->name; field++) {
		if (json_pick(base, patch, field->name))
			emit_tree(out, field->name, json_pick(base, patch, field->name));
	}
	emit_object_end(out);
}

bool preset_create(struct db *db, int64_t project, json_object *body, json_object *listed,
		   struct error *err)
{
	static const char sql[] =
		"INSERT INTO preset (project_id, name, display_name, provider_pk, model,"
		" settings, request, created_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
	const char *name = json_get_text(body, "name");
	const char *display_name = json_get_text(body, "display_name") ?: json_get_text(listed, "display_name") ?: name;
	auto_json json_object *known = json_object_new_object();
	g_autoptr(GString) settings = g_string_new(NULL);
	g_autofree char *digest = digest_of(body);
	const struct vendor *vendor;
	int64_t provider_pk;
	bool exists;

	if (!preset_check(db, project, body, &exists, err) ||
	    !provider_find(db, json_get_text(body, "provider"), &provider_pk, &vendor, err))
		return false;
	json_set(known, "context_window", json_get(listed, "context_window"));
	write_settings(settings, NULL, known, json_get(body, "settings"));
	return exists ||
	       query_run(db, sql,
			 ARGS(project, name, display_name, provider_pk,
			      json_get_text(body, "model"), settings->str, digest, clock_wall_ms()),
			 err);
}

bool preset_duplicate(struct db *db, int64_t project, const char *name, json_object *patch,
		      struct error *err)
{
	auto_stmt sqlite3_stmt *row = select_preset(db, project, name, err);
	g_autoptr(GString) text = g_string_new(NULL);

	if (!query_find(row, "preset", name, err))
		return false;

	auto_json json_object *settings = json_parse_stored(column_text(row, SETTINGS));

	emit_object(text, NULL);
	emit_text(text, "name", json_get_text(patch, "name"));
	emit_text(text, "display_name", json_get_text(patch, "display_name"));
	emit_text(text, "provider", column_text(row, PROVIDER));
	emit_text(text, "model", column_text(row, MODEL));
	write_settings(text, "settings", settings, json_get(patch, "settings"));
	emit_object_end(text);
	query_release(&row);

	auto_json json_object *body = json_parse_stored(text->str);

	return preset_create(db, project, body, NULL, err);
}

bool preset_archive(struct db *db, int64_t project, const char *name, struct error *err)
{
	static const char sql[] =
		"UPDATE preset SET archived_at = ?3 WHERE project_id = ?1 AND name = ?2 AND archived_at IS NULL";

	return query_run(db, sql, ARGS(project, name, clock_wall_ms()), err);
}
