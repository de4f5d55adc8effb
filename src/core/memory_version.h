/*
 * memory_version.h - the history of a store: one version for each change to a memory.
 *
 * Versions hold the contents, and outlive their memory. Only redaction changes one.
 */
#pragma once

#include "core/memory_store.h"

enum { MEMORY_MAX_BYTES = 102400, MEMORY_FULL_PAGE_ITEMS = 20 };

struct memory_hash {
	char text[65]; /* SHA-256, in lower-case hexadecimal */
};

struct memory_content {
	const char *bytes; /* borrowed; UTF-8, which may hold NUL */
	size_t size;
	struct memory_hash sha256;
};

/* Checks and hashes. An error is about the field "content". */
bool memory_content_init(struct memory_content *out, const char *bytes, size_t size,
			 struct error *err);
/* NULL gives the empty text, which no content has. */
struct memory_hash memory_hash_from(const char *text);

/* Who changes which store, within a write transaction. */
struct memory_author {
	struct db *db;
	struct memory_store store;
	const char *session_id; /* of an agent, or else */
	int64_t api_key_pk;	/* 0 on a server without keys */
	bool may_overfill;	/* with what would otherwise be lost */
};

struct memory_change {
	const char *operation, *memory_id, *path;
	const struct memory_content *content; /* or NULL for that of */
	int64_t earlier_pk;		      /* this version, or for none if it is 0 */
};

/* Their scope is a store. The second also shows the contents. */
extern const struct listing memory_version_listing, memory_version_full_listing;
/* The same two, for a query that has memory_id. */
extern const struct listing memory_lineage_listing, memory_lineage_full_listing;

bool memory_version_add(const struct memory_author *author, const struct memory_change *change,
			int64_t *pk, struct error *err);
bool memory_version_write(struct db *db, int64_t store_pk, const char *id, bool with_content,
			  GString *out, struct error *err);
bool memory_version_redact(const struct memory_author *author, const char *id, struct error *err);
/* Appends to `out`. A version that has none is not found. */
bool memory_version_read_content(struct db *db, int64_t pk, GString *out, struct error *err);

struct memory_audit {
	int sound, damaged;
};

/* Holds the contents of the workspace's latest hundred versions to their hashes. */
bool memory_version_audit(struct db *db, struct memory_audit *out, struct error *err);

/* The member "content", from a column that may be NULL. */
void memory_version_emit_content(GString *out, sqlite3_stmt *row, int column);
