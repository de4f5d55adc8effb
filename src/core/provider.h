/* provider.h - connections to providers beside the one in the settings. All projects share them. */
#pragma once

#include "core/connection.h"
#include "core/page.h"

/* What a provider or a preset may be called. It appears in the names of models. */
bool provider_check_name(const char *field, const char *name, struct error *err);

/* Fills a struct connection_spec. */
extern const struct field provider_create_fields[];
extern const struct listing provider_listing; /* of any scope */

/* `handle` is a provider's id or its name. */
bool provider_write(struct db *db, const char *handle, GString *out, struct error *err);
bool provider_find(struct db *db, const char *handle, int64_t *pk, const struct vendor **vendor,
		   struct error *err);
/* The one with this name, or else the oldest of the vendor with this name; or 0. */
bool provider_match(struct db *db, const char *name, bool heed_removed, int64_t *pk,
		    struct error *err);
/* Opens its key. */
bool provider_connect(struct db *db, int64_t pk, struct connection *out, struct error *err);

bool provider_create(struct db *db, const struct connection_spec *spec, struct error *err);
bool provider_rotate(struct db *db, const char *handle, const char *api_key, struct error *err);
/* Erases its key and frees its name. Refused while a preset that is not archived uses it. */
bool provider_remove(struct db *db, const char *handle, struct error *err);
