#include <string.h>

#include "base/emit.h"
#include "core/memory.h"
#include "core/memory_view.h"
#include "fcgi/route.h"

enum { DEFAULT_LIMIT = 20 };

struct memory_input {
	const char *path;
	json_object *content, *precondition;
	struct memory_content checked;
};

/* clang-format off */
#define VIEW_FIELD MEMBER("view", FIELD_TEXT), CHOICES("basic", "full"), \
	.doc = "Whether to show contents. Only getting one item does by default."
#define HASH_FIELD(key) MEMBER(key, FIELD_TEXT), .min = 64, .max = 64
#define PATH_FIELD FIELD(memory_input, path), .doc = "Such as /notes/overview.md."
#define CONTENT_FIELD FIELD(memory_input, content), .types = FIELD_TEXT, .binary = true, \
	.doc = "Up to 102,400 bytes."
/* clang-format on */

static const struct field hash_fields[] = {
	{ HASH_FIELD("content_sha256"), .required = true },
	{ 0 },
};

static const struct variant preconditions[] = {
	{ "content_sha256", .members = hash_fields },
	{ 0 },
};

static const struct field create_body[] = {
	{ PATH_FIELD, .required = true },
	{ CONTENT_FIELD, .required = true },
	{ 0 },
};

static const struct field update_body[] = {
	{ PATH_FIELD },
	{ CONTENT_FIELD },
	{ FIELD(memory_input, precondition), .types = FIELD_OBJECT, .variants = preconditions },
	{ 0 },
};

static const struct field view_query[] = { { VIEW_FIELD }, { 0 } };
static const struct field delete_query[] = { { HASH_FIELD("expected_content_sha256") }, { 0 } };

static const struct field list_query[] = {
	{ MEMBER("limit", FIELD_INTEGER), .min = 1, .max = PAGE_MAX_LIMIT },
	{ MEMBER("page", FIELD_TEXT) },
	{ MEMBER("path_prefix", FIELD_TEXT), .doc = "A directory, such as /notes/." },
	{ MEMBER("depth", FIELD_INTEGER), .max = 1, .doc = "1 shows each directory as one item." },
	{ VIEW_FIELD },
	{ 0 },
};

static const struct field versions_query[] = {
	PAGE_FIELDS,
	PAGE_TIME_FIELDS,
	{ MEMBER("memory_id", FIELD_TEXT) },
	{ MEMBER("operation", FIELD_TEXT), CHOICES("created", "modified", "deleted") },
	{ MEMBER("session_id", FIELD_TEXT) },
	{ MEMBER("api_key_id", FIELD_TEXT) },
	{ MEMBER("service_account_id", FIELD_TEXT) },
	{ VIEW_FIELD },
	{ 0 },
};

static bool view_is(const struct request *req, const char *view)
{
	return json_text_is(req->query, "view", view);
}

static int64_t limit_of(const struct request *req)
{
	int64_t limit = json_get_int(req->query, "limit") ?: DEFAULT_LIMIT;

	return view_is(req, "full") ? MIN(limit, MEMORY_FULL_PAGE_ITEMS) : limit;
}

static bool open_store(struct request *req, struct memory_author *author, struct error *err)
{
	*author = (struct memory_author){ req->db, .api_key_pk = req->key_pk };
	return memory_store_find(req->db, req->project, req->params[0], &author->store, err);
}

static bool open_memory(struct request *req, struct memory_author *author, struct memory *memory,
			struct error *err)
{
	if (!open_store(req, author, err) ||
	    !memory_by_id(req->db, author->store.pk, req->params[1], memory, err))
		return false;
	return memory->pk ||
	       fail(err, ERR_NOT_FOUND, "No memory in this store has the id %s.", req->params[1]);
}

static bool check_hash(const struct memory *memory, const char *expected, struct error *err)
{
	return !expected || !g_ascii_strcasecmp(expected, memory->sha256.text) ||
	       fail(err, ERR_PRECONDITION,
		    "The memory has changed since it had that hash. Read it again.");
}

static bool prepare_content(struct request *req, struct error *err)
{
	struct memory_input *input = req->input;

	return !input->content ||
	       memory_content_init(&input->checked, json_object_get_string(input->content),
				   json_object_get_string_len(input->content), err);
}

/* Adds to a conflict of paths which memory is in the way. Returns false. */
static bool explain_refusal(struct request *req, const struct memory_author *author,
			    int64_t except_pk, struct error *err)
{
	const struct memory_input *input = req->input;
	struct memory other;

	if (err->kind != ERR_PATH_TAKEN ||
	    !memory_in_the_way(req->db, author->store.pk, input->path, except_pk, &other, err))
		return false;

	GString *members = request_begin_within_error(req);

	emit_text(members, "conflicting_memory_id", other.id.text);
	emit_text(members, "conflicting_path", other.path);
	emit_object_end(members);
	return false;
}

static bool handle_create(struct request *req, struct error *err)
{
	const struct memory_input *input = req->input;
	struct memory_author author;
	struct memory memory;

	if (!open_store(req, &author, err))
		return false;
	if (!memory_create(&author, input->path, &input->checked, &memory, err))
		return explain_refusal(req, &author, 0, err);
	return memory_view_write(req->db, &author.store, memory.pk, view_is(req, "full"),
				 req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	struct memory_page page = {
		.prefix = json_get_text(req->query, "path_prefix") ?: "/",
		.cursor = json_get_text(req->query, "page"),
		.limit = limit_of(req),
		.folds = json_get_int(req->query, "depth"),
		.with_content = view_is(req, "full"),
	};
	struct memory_author author;

	if (*page.prefix != '/' || !g_str_has_suffix(page.prefix, "/"))
		return fail_field(err, "path_prefix", "must start and end with /.");
	return open_store(req, &author, err) &&
	       memory_view_write_page(req->db, &author.store, &page, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	struct memory_author author;
	struct memory memory;

	return open_memory(req, &author, &memory, err) &&
	       memory_view_write(req->db, &author.store, memory.pk, !view_is(req, "basic"),
				 req->reply, err);
}

static bool handle_update(struct request *req, struct error *err)
{
	const struct memory_input *input = req->input;
	const struct memory_content *content = input->content ? &input->checked : NULL;
	struct memory_author author;
	struct memory memory;

	if (!open_memory(req, &author, &memory, err))
		return false;
	/* So that a client whose first try got through may try again. */
	if (!memory_already_is(&memory, input->path, content) &&
	    !check_hash(&memory, json_get_text(input->precondition, "content_sha256"), err))
		return false;
	if (!memory_update(&author, &memory, input->path, content, err))
		return explain_refusal(req, &author, memory.pk, err);
	return memory_view_write(req->db, &author.store, memory.pk, view_is(req, "full"),
				 req->reply, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	struct memory_author author;
	struct memory memory;

	if (!open_memory(req, &author, &memory, err) ||
	    !check_hash(&memory, json_get_text(req->query, "expected_content_sha256"), err) ||
	    !memory_delete(&author, &memory, err))
		return false;
	emit_object(req->reply, NULL);
	emit_text(req->reply, "id", memory.id.text);
	emit_text(req->reply, "type", "memory_deleted");
	emit_bool(req->reply, "deleted", true);
	emit_object_end(req->reply);
	return true;
}

static bool handle_list_versions(struct request *req, struct error *err)
{
	static const struct listing *const listings[2][2] = {
		{ &memory_version_listing, &memory_version_full_listing },
		{ &memory_lineage_listing, &memory_lineage_full_listing },
	};
	bool is_full = view_is(req, "full");
	struct memory_author author;

	if (is_full)
		json_object_object_add(req->query, "limit", json_object_new_int64(limit_of(req)));
	return open_store(req, &author, err) &&
	       page_write(req->db, listings[json_has(req->query, "memory_id")][is_full],
			  author.store.pk, req->query, req->reply, err);
}

static bool handle_get_version(struct request *req, struct error *err)
{
	struct memory_author author;

	return open_store(req, &author, err) &&
	       memory_version_write(req->db, author.store.pk, req->params[1],
				    !view_is(req, "basic"), req->reply, err);
}

static bool handle_redact(struct request *req, struct error *err)
{
	struct memory_author author;

	return open_store(req, &author, err) &&
	       memory_version_redact(&author, req->params[1], err) && handle_get_version(req, err);
}

#define MEMORIES "/v1/memory_stores/{memory_store_id}/memories"
#define VERSIONS "/v1/memory_stores/{memory_store_id}/memory_versions"
#define CHANGE ACCESS_WRITE, .changes = "memory_store"
#define WRITE                                                                                      \
	CHANGE, .query = view_query, .input_size = sizeof(struct memory_input),                    \
		.prepare = prepare_content, .reply = "Memory"

const struct route memory_routes[] = {
	{ "POST", MEMORIES, handle_create, WRITE, .body = create_body,
	  .summary = "Create a memory" },
	{ "GET", MEMORIES, handle_list, ACCESS_READ, .query = list_query,
	  .reply = "[MemoryListItem]", .summary = "List a store's memories, by path" },
	{ "GET", MEMORIES "/{memory_id}", handle_get, ACCESS_READ, .query = view_query,
	  .reply = "Memory", .summary = "Get a memory" },
	{ "POST", MEMORIES "/{memory_id}", handle_update, WRITE, .body = update_body,
	  .summary = "Change or rename a memory" },
	{ "DELETE", MEMORIES "/{memory_id}", handle_delete, CHANGE, .query = delete_query,
	  .reply = "Deleted", .summary = "Delete a memory, and keep its versions" },
	{ "GET", VERSIONS, handle_list_versions, ACCESS_READ, .query = versions_query,
	  .reply = "[MemoryVersion]", .summary = "List the versions of a store's memories" },
	{ "GET", VERSIONS "/{memory_version_id}", handle_get_version, ACCESS_READ,
	  .query = view_query, .reply = "MemoryVersion", .summary = "Get a version of a memory" },
	{ "POST", VERSIONS "/{memory_version_id}/redact", handle_redact, CHANGE,
	  .reply = "MemoryVersion", .summary = "Erase the path and content of an earlier version" },
	{ 0 },
};
