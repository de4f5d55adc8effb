#include "fcgi/form.h"

#include <fcntl.h>
#include <string.h>

#include "core/blob.h"
#include "fcgi/query_string.h"

enum { MAX_TEXT_BYTES = 64 << 10, PIECE_BYTES = 256 << 10 };

static bool open_body(struct request *req, struct error *err)
{
	const char *spooled = request_variable(req, "BODY_FILE");

	if (!req->intake)
		return fail(err, ERR_INTERNAL, "nginx sent an upload to the pool.");
	if (!spooled)
		return fail_field(err, req->route->parts, "is required.");

	g_autofree char *path = g_build_filename(req->intake->spool, basename(spooled), NULL);

	req->body_fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
	return req->body_fd >= 0 || fail_errno(err, "Cannot open an upload");
}

static bool is_named(const struct form_part *part, const char *name)
{
	size_t length = strlen(name);

	return !strncmp(part->name, name, length) &&
	       (!part->name[length] || !strcmp(part->name + length, "[]"));
}

/* Text fields are typed as those of a query are. */
static bool add_text(struct request *req, const struct form_part *part, struct error *err)
{
	g_autofree char *name = g_utf8_make_valid(part->name, -1);
	g_autoptr(GString) text = g_string_new(NULL);

	if (part->filename)
		return fail_field(err, name, "cannot be a file. Send that as `%s`.",
				  req->route->parts);
	if (part->size > MAX_TEXT_BYTES)
		return fail_field(err, name, "is too long.");
	if (!blob_read_range(part->fd, part->offset, part->size, text, err))
		return false;
	if (!g_utf8_validate_len(text->str, text->len, NULL))
		return fail_field(err, name, "must be UTF-8 text.");
	return query_string_add(req->body, req->route->body, name, text->str, err);
}

bool form_read(struct request *req, struct error *err)
{
	const char *name = req->route->parts;

	if (!open_body(req, err) ||
	    !multipart_split(req->body_fd, request_variable(req, "CONTENT_TYPE") ?: "", &req->form,
			     err))
		return false;
	req->body = json_object_new_object();
	req->parts = g_ptr_array_new();
	for (unsigned i = 0; i < req->form->len; i++) {
		struct form_part *part = &g_array_index(req->form, struct form_part, i);

		if (is_named(part, name) && !part->filename)
			return fail_field(err, name, "must be a file, as `curl -F %s=@PATH` sends.",
					  name);
		if (is_named(part, name))
			g_ptr_array_add(req->parts, part);
		else if (!add_text(req, part, err))
			return false;
	}
	return req->parts->len || fail_field(err, name, "is required.");
}

bool form_fingerprint(struct request *req, struct error *err)
{
	g_autoptr(GString) piece = g_string_new(NULL);
	struct sha256_ctx hash;

	sha256_init(&hash);
	for (unsigned i = 0; i < req->form->len; i++) {
		const struct form_part *part = &g_array_index(req->form, struct form_part, i);

		for (int64_t at = 0; at < part->size; at += PIECE_BYTES) {
			if (!blob_read_range(part->fd, part->offset + at,
					     MIN(part->size - at, PIECE_BYTES),
					     g_string_truncate(piece, 0), err))
				return false;
			sha256_update(&hash, piece->len, (const uint8_t *)piece->str);
		}
		g_string_append_printf(req->raw_body, "%s\r\n%s\r\n%s\r\n", part->name,
				       part->filename ?: "", digest_take(&hash).hex);
	}
	return true;
}
