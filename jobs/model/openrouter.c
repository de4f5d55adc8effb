#include "jobs/model/openrouter.h"

#include <string.h>

#include "base/emit.h"

void openrouter_write_routing(GString *out, const char *routing)
{
	auto_json json_object *options = json_parse_stored(routing);
	json_object *caps = json_get(options, "max_price");

	/* Its API description has these as strings. */
	if (caps) {
		json_object_object_foreach(caps, name, dollars) {
			if (dollars)
				json_object_object_add(
					caps, name,
					json_object_new_string(json_object_get_string(dollars)));
		}
	}
	emit_tree(out, "provider", options);
}

/* One a line, so that there is never a tree of them all. */
void openrouter_collect_reasoning(GString *pieces, json_object *details)
{
	json_each(detail, details) {
		if (json_object_is_type(detail, json_type_object))
			g_string_append_printf(
				pieces, "%s\n",
				json_object_to_json_string_ext(detail, JSON_TEXT_FLAGS));
	}
}

/* The member that comes in pieces, or NULL for a kind of detail that comes whole. */
static const char *streamed_member(json_object *detail)
{
	if (json_text_is(detail, "type", "reasoning.text"))
		return "text";
	return json_text_is(detail, "type", "reasoning.summary") ? "summary" : NULL;
}

static bool continues(json_object *detail, json_object *piece)
{
	return streamed_member(detail) &&
	       !g_strcmp0(streamed_member(detail), streamed_member(piece)) &&
	       json_get_int(detail, "index") == json_get_int(piece, "index");
}

static void write_detail(GString *out, json_object *detail, GString *text)
{
	if (streamed_member(detail))
		json_object_object_add(detail, streamed_member(detail),
				       json_object_new_string_len(text->str, (int)text->len));
	if (detail)
		emit_tree(out, NULL, detail);
	g_string_truncate(text, 0);
}

/* A signature covers the whole text, and comes with its last piece. */
void openrouter_write_reasoning(GString *out, const GString *pieces)
{
	g_autoptr(GString) text = g_string_new(NULL);
	auto_json json_object *detail = NULL;

	emit_array(out, "reasoning_details");
	for (const char *line = pieces->str, *end; (end = strchr(line, '\n')); line = end + 1) {
		g_autofree char *json = g_strndup(line, end - line);
		auto_json json_object *piece = json_parse_stored(json);

		if (!continues(detail, piece)) {
			write_detail(out, detail, text);
			json_object_put(detail);
			detail = json_object_get(piece);
		} else if (*(json_get_text(piece, "signature") ?: "")) {
			json_set(detail, "signature", json_get(piece, "signature"));
		}
		if (streamed_member(piece))
			json_append_text(text, piece, streamed_member(piece));
	}
	write_detail(out, detail, text);
	emit_array_end(out);
}
