#include "fcgi/replay.h"

#include <string.h>

#include "base/emit.h"
#include "core/idempotency.h"
#include "fcgi/form.h"

enum { KEY_MAX_LENGTH = 255 };

static struct idempotency_key key_of(const struct request *req)
{
	return (struct idempotency_key){ req->project, req->key_pk,
					 request_variable(req, "IDEMPOTENCY_KEY"), req->sha256 };
}

bool replay_prepare(struct request *req, struct error *err)
{
	static const char *const parts[] = { "METHOD", "PATH", "QUERY" };
	const char *key = request_variable(req, "IDEMPOTENCY_KEY");

	if (!key)
		return true;
	if (strlen(key) > KEY_MAX_LENGTH || !g_str_is_ascii(key))
		return fail_field(err, "Idempotency-Key", "may have at most %d ASCII characters.",
				  KEY_MAX_LENGTH);
	if (req->form && !form_fingerprint(req, err))
		return false;

	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		const char *part = request_variable(req, parts[i]) ?: "";

		g_checksum_update(sum, (const unsigned char *)part, (gssize)strlen(part) + 1);
	}
	g_checksum_update(sum, (const unsigned char *)req->raw_body->str,
			  (gssize)req->raw_body->len);
	req->sha256 = g_strdup(g_checksum_get_string(sum));
	return true;
}

/* A reply is stored as its JSON object, and a stream as this array. */
enum { SESSION_PK, KIND, PREVIEWS, CURSOR, RUN_PK };

static void write_stream(GString *out, const struct request *req)
{
	emit_array(out, NULL);
	emit_int(out, NULL, req->thread.session_pk);
	emit_int(out, NULL, req->grant.kind);
	emit_int(out, NULL, req->grant.previews);
	emit_int(out, NULL, req->grant.cursor);
	emit_int(out, NULL, req->grant.run_pk);
	emit_array_end(out);
}

static void read_stream(struct request *req, const char *answer)
{
	auto_json json_object *stream = json_parse_stored(answer);
	int64_t numbers[RUN_PK + 1];

	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		numbers[i] = json_object_get_int64(json_item(stream, i));
	req->thread.session_pk = numbers[SESSION_PK];
	request_stream(req, &(struct stream_grant){ .kind = numbers[KIND],
						    .previews = numbers[PREVIEWS],
						    .cursor = numbers[CURSOR],
						    .live_from = numbers[CURSOR],
						    .run_pk = numbers[RUN_PK] });
}

bool replay_recall(struct request *req, struct error *err)
{
	struct idempotency_key key = key_of(req);
	g_autofree char *answer = NULL;

	if (req->sha256 && !idempotency_find(req->db, &key, &answer, err))
		return false;
	req->replayed = answer;
	if (answer && *answer == '[')
		read_stream(req, answer);
	else if (answer)
		g_string_append(req->reply, answer);
	return true;
}

bool replay_remember(struct request *req, struct error *err)
{
	if (!req->sha256 || req->errand || req->headers)
		return true;

	struct idempotency_key key = key_of(req);
	g_autoptr(GString) answer = g_string_new(NULL);

	if (req->streams) {
		write_stream(answer, req);
	} else if (req->secret_member) {
		auto_json json_object *reply = json_parse_stored(req->reply->str);

		json_object_object_del(reply, req->secret_member);
		emit_tree(answer, NULL, reply);
	}
	return idempotency_store(req->db, &key, req->thread.session_pk,
				 answer->len ? answer->str : req->reply->str, err);
}
