#include "fcgi/openapi/operation.h"

#include <string.h>

#include "base/emit.h"
#include "fcgi/openapi/shorthand.h"
#include "fcgi/openapi/spelling.h"

static bool is_paged(const struct route *route)
{
	return route->reply && *route->reply == '[';
}

/* GET /v1/agents/{agent_id}/versions is listAgentVersions. */
static char *name_operation(const struct route *route, const char *method)
{
	GString *name = g_string_new(is_paged(route) ? "list" : method);
	g_auto(GStrv) words = g_strsplit_set(route->path, "/-.", -1);

	for (char **word = words; *word; word++) {
		if (**word == '{' && g_str_has_suffix(name->str, "s"))
			g_string_truncate(name, name->len - 1);
		else if (g_ascii_isalpha(**word) && strcmp(*word, "v1") != 0 &&
			 strcmp(*word, "x") != 0)
			g_string_append_printf(name, "%c%s", g_ascii_toupper(**word), *word + 1);
	}
	if (!strcmp(route->path, "/"))
		g_string_append(name, "Root");
	return g_string_free(name, false);
}

static void write_reference(GString *out, const char *key, const char *reference)
{
	emit_object(out, key);
	emit_text(out, "$ref", reference);
	emit_object_end(out);
}

static void write_path_parameters(GString *out, const char *path)
{
	for (const char *at = strchr(path, '{'); at; at = strchr(at + 1, '{')) {
		emit_object(out, NULL);
		emit_text_len(out, "name", at + 1, strcspn(at + 1, "}"));
		emit_text(out, "in", "path");
		emit_bool(out, "required", true);
		emit_tag(out, "schema", "string");
		emit_object_end(out);
	}
}

/* A query has no null, and the items of its lists are text. */
static void fit_to_query(json_object *schema)
{
	json_object *choices = json_get(schema, "enum");

	if (json_count(json_get(schema, "type"))) {
		json_set(schema, "type", json_item(json_get(schema, "type"), 0));
		if (choices)
			json_object_array_del_idx(choices, json_count(choices) - 1, 1);
	}
	if (json_text_is(schema, "type", "array") && !json_get(schema, "items"))
		json_object_object_add(schema, "items", json_parse_stored("{\"type\":\"string\"}"));
}

static void write_query_parameters(GString *out, const struct field *table, json_object *spellings)
{
	auto_json json_object *query = spelling_schema_new(table, spellings);

	json_object_object_foreach(json_get(query, "properties"), name, schema) {
		const struct field *field = field_find(table, name);

		emit_object(out, NULL);
		emit_text(out, "name", name);
		emit_text(out, "in", "query");
		if (field && field->required)
			emit_bool(out, "required", true);
		if (json_get(schema, "description"))
			emit_tree(out, "description", json_get(schema, "description"));
		json_object_object_del(schema, "description");
		fit_to_query(schema);
		emit_tree(out, "schema", schema);
		emit_object_end(out);
	}
}

static void write_parameters(GString *out, const struct route *route, json_object *spellings)
{
	emit_array(out, "parameters");
	write_path_parameters(out, route->path);
	if (route->query)
		write_query_parameters(out, route->query, route->body ? NULL : spellings);
	if (route->access == ACCESS_WRITE)
		write_reference(out, NULL, "#/components/parameters/IdempotencyKey");
	else if (route->stream)
		write_reference(out, NULL, "#/components/parameters/LastEventId");
	emit_array_end(out);
}

/* A name in the plural takes several. */
static void add_files(json_object *schema, const char *name)
{
#define FILE_SCHEMA "{\"type\":\"string\",\"contentMediaType\":\"application/octet-stream\"}"
	json_object *required = json_object_new_array();

	json_object_array_add(required, json_object_new_string(name));
	json_object_object_add(schema, "required", required);
	json_object_object_add(
		json_get(schema, "properties"), name,
		json_parse_stored(g_str_has_suffix(name, "s")
					  ? "{\"type\":\"array\",\"items\":" FILE_SCHEMA "}"
					  : FILE_SCHEMA));
}

static void write_body(GString *out, const struct route *route, json_object *spellings)
{
	auto_json json_object *schema = spelling_schema_new(route->body, spellings);

	if (route->parts)
		add_files(schema, route->parts);

	emit_object(out, "requestBody");
	emit_bool(out, "required", json_count(json_get(schema, "required")));
	emit_object(out, "content");
	emit_object(out, route->parts ? "multipart/form-data" : "application/json");
	emit_tree(out, "schema", schema);
	emit_object_end(out);
	emit_object_end(out);
	emit_object_end(out);
}

static void write_page(GString *out, const char *reply)
{
	g_autofree char *text =
		g_strdup_printf("{\"properties\":{\"data\":[\"%.*s\"],\"has_more\":\"boolean\","
				"\"first_id\":\"string | null\",\"last_id\":\"string | null\","
				"\"next_page\":\"Cursor\",\"prev_page\":\"Cursor\"}}",
				(int)strcspn(reply + 1, "]"), reply + 1);
	auto_json json_object *page = json_parse_stored(text);

	shorthand_write(out, "schema", page);
}

static void write_content(GString *out, const char *media_type, const char *name)
{
	emit_object(out, media_type);
	if (*name == '[')
		write_page(out, name);
	else
		shorthand_write_text(out, "schema", name);
	emit_object_end(out);
}

static const char *media_type_of_reply(const char *reply)
{
	if (!strcmp(reply, "Bytes"))
		return "*/*";
	return g_str_has_suffix(reply, "Text") ? "text/plain" : "application/json";
}

/* The name of a reply also tells the few that are not JSON, or not 200. */
static void write_responses(GString *out, const struct route *route)
{
	const char *reply = route->reply;

	emit_object(out, "responses");
	emit_object(out, reply && g_str_has_suffix(reply, "Accepted") ? "202" : "200");
	emit_text(out, "description",
		  route->stream ? "In a stream, the schema is that of each frame's data."
				: "Success.");
	emit_object(out, "content");
	if (reply)
		write_content(out, media_type_of_reply(reply), reply);
	if (route->stream)
		write_content(out, "text/event-stream", route->stream);
	emit_object_end(out);
	emit_object_end(out);
	write_reference(out, "4XX", "#/components/responses/Refusal");
	write_reference(out, "5XX", "#/components/responses/Failure");
	emit_object_end(out);
}

void operation_write(GString *out, const struct route *route, const char *tag,
		     json_object *spellings)
{
	g_autofree char *method = g_ascii_strdown(route->method, -1);
	g_autofree char *name = name_operation(route, method);

	emit_object(out, method);
	emit_text(out, "operationId", name);
	emit_text(out, "summary", route->summary);
	emit_array(out, "tags");
	emit_text(out, NULL, tag);
	emit_array_end(out);
	if (route->access == ACCESS_PUBLIC)
		emit_json(out, "security", "[]");
	write_parameters(out, route, json_get(spellings, name));
	if (route->body)
		write_body(out, route, json_get(spellings, name));
	write_responses(out, route);
	emit_object_end(out);
}
