#include "fcgi/guide.h"

#include "core/content.h"
#include "core/metadata.h"

static void wrap_in_list(json_object *object, const char *key, json_object *item)
{
	json_object *list = json_object_new_array();

	json_object_array_add(list, item);
	json_object_object_add(object, key, list);
}

bool guide_translate_metadata(struct request *req, struct error *err)
{
	metadata_coerce(req->body);
	return true;
}

bool guide_translate_agent_update(struct request *req, struct error *err)
{
	static const char *const read_only[] = { "id", "type", "created_at", "updated_at",
						 "archived_at" };
	json_object *expected = json_get(req->body, "expected_version");
	json_object *version = json_get(req->body, "version");

	if (expected && version && !json_object_equal(expected, version))
		return fail_field(err, "expected_version", "differs from version.");
	if (expected)
		json_set(req->body, "version", expected);
	json_object_object_del(req->body, "expected_version");
	for (size_t i = 0; i < G_N_ELEMENTS(read_only); i++)
		json_object_object_del(req->body, read_only[i]);
	return guide_translate_metadata(req, err);
}

bool guide_translate_session_create(struct request *req, struct error *err)
{
	json_object *agent = json_get(req->body, "agent");

	if (json_object_is_type(agent, json_type_object) && !json_get(agent, "type"))
		json_object_object_add(agent, "type", json_object_new_string("agent"));
	return guide_translate_metadata(req, err);
}

bool guide_translate_session_list(struct request *req, struct error *err)
{
	json_object *status = json_get(req->query, "status");

	if (status && !json_has(req->query, "statuses")) {
		wrap_in_list(req->query, "statuses", json_object_get(status));
		json_object_object_del(req->query, "status");
	}
	return true;
}

static void wrap_text(json_object *owner)
{
	if (!json_get_text(owner, "content"))
		return;

	json_object *block = content_new_text("");

	json_set(block, "text", json_get(owner, "content"));
	wrap_in_list(owner, "content", block);
}

bool guide_translate_content(struct request *req, struct error *err)
{
	wrap_text(req->body);
	json_each(event, json_get(req->body, "events"))
		wrap_text(event);
	return true;
}
