/*
 * idempotency.h - the answers to writes that came with an Idempotency-Key, kept for a day.
 *
 * An answer commits together with its write, so a write is either remembered or never happened.
 */
#pragma once

#include "store/query.h"

struct idempotency_key {
	int64_t project;
	int64_t api_key_pk; /* callers cannot see each other's keys */
	const char *text;
	const char *request_sha256;
};

/* Sets *out, which the caller owns, to the answer given before, or to NULL if there is none. */
bool idempotency_find(struct db *db, const struct idempotency_key *key, char **out,
		      struct error *err);
/* `session_pk` is the session whose content the answer holds, or 0. */
bool idempotency_store(struct db *db, const struct idempotency_key *key, int64_t session_pk,
		       const char *answer, struct error *err);
/* Erases the answers of a session that is deleted. Their keys stay used. */
bool idempotency_forget_session(struct db *db, int64_t session_pk, struct error *err);
