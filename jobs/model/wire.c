#include "jobs/model/wire.h"

const char *wire_opaque(const struct wire *wire, json_object *part)
{
	json_object *opaque = json_get(part, "opaque");

	return json_text_is(opaque, "wire", wire->name) ? json_get_text(opaque, "json") : NULL;
}

void conversation_init(struct conversation *conversation)
{
	*conversation = (struct conversation){ .messages = g_string_new("["),
					       .system = g_string_new(NULL),
					       .held = g_string_new(NULL) };
}

void conversation_clear(struct conversation *conversation)
{
	g_string_free(conversation->messages, true);
	g_string_free(conversation->system, true);
	g_string_free(conversation->held, true);
}

size_t conversation_footprint(const struct conversation *conversation)
{
	return conversation->messages->allocated_len + conversation->system->allocated_len +
	       conversation->held->allocated_len;
}
