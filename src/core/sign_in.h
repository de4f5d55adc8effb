/*
 * sign_in.h - a browser's stand-in for an API key, so that no script can read the key.
 *
 * It has two halves. The cookie is out of a script's reach, but browsers send it to every port of
 * a host. The proof stays with the page's own origin. Only a hash of the two is stored.
 */
#pragma once

#include "base/id.h"
#include "core/api_key.h"

enum { SIGN_IN_SECONDS = 30 * 24 * 60 * 60 };

struct sign_in {
	struct id cookie, proof;
	int64_t expires_at_ms;
};

/* It ends with its key, too. */
bool sign_in_create(struct db *db, int64_t key_pk, struct sign_in *out, struct error *err);
/* These two read only the halves. */
bool sign_in_authenticate(struct db *db, const struct sign_in *sign_in, struct api_key *out,
			  struct error *err);
bool sign_in_end(struct db *db, const struct sign_in *sign_in, struct error *err);
