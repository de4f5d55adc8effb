#include "fcgi/openapi/openapi.h"

#include <string.h>

#include "base/document.h"
#include "base/embed.h"
#include "base/emit.h"
#include "base/schema.h"
#include "core/content.h"
#include "core/preset.h"
#include "core/settings.h"
#include "fcgi/openapi/operation.h"
#include "fcgi/openapi/shorthand.h"

EMBED(frame_yaml, "conf/openapi/frame.yaml");
EMBED(spellings_yaml, "conf/openapi/spellings.yaml");
EMBED(agents_yaml, "conf/openapi/agents.yaml");
EMBED(common_yaml, "conf/openapi/common.yaml");
EMBED(environments_yaml, "conf/openapi/environments.yaml");
EMBED(events_yaml, "conf/openapi/events.yaml");
EMBED(files_yaml, "conf/openapi/files.yaml");
EMBED(memory_yaml, "conf/openapi/memory.yaml");
EMBED(runs_yaml, "conf/openapi/runs.yaml");
EMBED(server_yaml, "conf/openapi/server.yaml");
EMBED(sessions_yaml, "conf/openapi/sessions.yaml");
EMBED(settings_yaml, "conf/openapi/settings.yaml");
EMBED(skills_yaml, "conf/openapi/skills.yaml");
EMBED(snapshots_yaml, "conf/openapi/snapshots.yaml");
EMBED(spending_yaml, "conf/openapi/spending.yaml");

static bool parse(struct document *doc, const char *yaml, struct error *err)
{
	if (document_parse_yaml(doc, yaml, strlen(yaml), err))
		return true;
	err->kind = ERR_INTERNAL;
	return fail_within(err, "In the file that starts \"%.40s\": ", yaml);
}

/* The first tag with a prefix of the path. */
static const char *find_tag(json_object *tags, const char *path)
{
	json_each(tag, tags) {
		json_each(prefix, json_get(tag, "x-paths")) {
			if (g_str_has_prefix(path, json_object_get_string(prefix)))
				return json_get_text(tag, "name");
		}
	}
	return NULL;
}

static void write_paths(GString *out, json_object *tags, json_object *spellings)
{
	g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);

	emit_object(out, "paths");
	for (size_t first = 0; route_at(first); first++) {
		const char *path = route_at(first)->path;
		const struct route *route;

		if (!g_hash_table_add(written, (char *)path))
			continue;
		emit_object(out, path);
		for (size_t i = first; (route = route_at(i)); i++) {
			if (!strcmp(route->path, path))
				operation_write(out, route, find_tag(tags, path), spellings);
		}
		emit_object_end(out);
	}
	emit_object_end(out);
}

/* What is given back as it was taken in. */
static void write_echoed_schemas(GString *out)
{
	schema_write_exact(out, "ContentBlock", &content_block);
	schema_write_exact(out, "ResultBlock", &content_result_block);
	schema_write_exact(out, "TextBlock", &content_text_block);
	schema_write_exact(out, "PresetSettings", field_find(preset_create_fields, "settings"));
	schema_write_exact(out, "SettingsConfig",
			   &(struct field){ .types = FIELD_OBJECT, .members = settings_fields });
}

static bool write_schemas(GString *out, struct error *err)
{
	const char *const areas[] = { common_yaml,   agents_yaml,   sessions_yaml,
				      events_yaml,   runs_yaml,	    environments_yaml,
				      settings_yaml, spending_yaml, server_yaml,
				      files_yaml,    memory_yaml,   skills_yaml,
				      snapshots_yaml };

	emit_object(out, "schemas");
	for (size_t i = 0; i < G_N_ELEMENTS(areas); i++) {
		auto_document struct document area = { 0 };

		if (!parse(&area, areas[i], err))
			return false;
		shorthand_write_named(out, area.root);
	}
	write_echoed_schemas(out);
	emit_object_end(out);
	return true;
}

static void write_members(GString *out, json_object *object)
{
	json_object_object_foreach(object, key, value)
		emit_tree(out, key, value);
}

bool openapi_write(GString *out, struct error *err)
{
	auto_document struct document frame = { 0 };
	auto_document struct document spellings = { 0 };

	if (!parse(&frame, frame_yaml, err) || !parse(&spellings, spellings_yaml, err))
		return false;

	auto_json json_object *components = json_object_get(json_get(frame.root, "components"));

	json_object_object_del(frame.root, "components");
	json_object_object_add(json_get(frame.root, "info"), "version",
			       json_object_new_string(PACKAGE_VERSION));
	emit_object(out, NULL);
	write_members(out, frame.root);
	write_paths(out, json_get(frame.root, "tags"), spellings.root);
	emit_object(out, "components");
	write_members(out, components);
	if (!write_schemas(out, err))
		return false;
	emit_object_end(out);
	emit_object_end(out);
	return true;
}
