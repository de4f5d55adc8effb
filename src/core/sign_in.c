#include "core/sign_in.h"

#include "base/clock.h"

static char *hash(const struct sign_in *sign_in)
{
	g_autofree char *whole = g_strjoin(" ", sign_in->cookie.text, sign_in->proof.text, NULL);

	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
}

bool sign_in_create(struct db *db, int64_t key_pk, struct sign_in *out, struct error *err)
{
	static const char prune[] = "DELETE FROM sign_in WHERE expires_at <= ?1";
	static const char insert[] = "INSERT INTO sign_in VALUES (?1, ?2, ?3)";
	int64_t now_ms = clock_wall_ms();
	struct sign_in sign_in = { id_generate_secret("mac"), id_generate_secret("map"),
				   now_ms + (int64_t)SIGN_IN_SECONDS * 1000 };
	g_autofree char *digest = hash(&sign_in);

	if (!query_run(db, prune, ARGS(now_ms), err) ||
	    !query_run(db, insert, ARGS(digest, key_pk, sign_in.expires_at_ms), err))
		return false;
	*out = sign_in;
	return true;
}

bool sign_in_authenticate(struct db *db, const struct sign_in *sign_in, struct api_key *out,
			  struct error *err)
{
	static const char sql[] =
		"SELECT k.pk, k.project_id FROM sign_in s JOIN api_key k ON k.pk = s.api_key_pk"
		" WHERE s.secret_sha256 = ?1 AND s.expires_at > ?2";
	g_autofree char *digest = hash(sign_in);
	auto_stmt sqlite3_stmt *stmt = query_start(db, sql, ARGS(digest, clock_wall_ms()), err);
	enum query_step step = query_step(stmt, err);

	if (step == QUERY_DONE)
		return fail(err, ERR_UNAUTHENTICATED, "This browser is not signed in any more.");
	if (step == QUERY_FAILED)
		return false;
	*out = (struct api_key){ column_int(stmt, 0), column_int(stmt, 1) };
	return true;
}

bool sign_in_end(struct db *db, const struct sign_in *sign_in, struct error *err)
{
	g_autofree char *digest = hash(sign_in);

	return query_run(db, "DELETE FROM sign_in WHERE secret_sha256 = ?1", ARGS(digest), err);
}
