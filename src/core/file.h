/* file.h - the API's files: uploads, the copies of them that sessions mount, and outputs. */
#pragma once

#include "core/blob.h"
#include "core/thread.h"

enum { FILE_MAX_MIB = 500, FILE_MAX_BYTES = FILE_MAX_MIB << 20, FILE_MAX_NAME_BYTES = 255 };

struct file {
	int64_t pk;
	struct id id;
	char name[FILE_MAX_NAME_BYTES + 1]; /* valid UTF-8, and fit to be one part of a path */
	char mime_type[256];
	int64_t blob_pk, size;
	bool is_mounted; /* it is a session's copy */
	int64_t expires_at_ms;
};

/* Within a project: its uploads; those of the query's `scope_id`; those in its `ids`. */
extern const struct listing file_listing, file_output_listing, file_by_id_listing;

/* Sets the name and the type. Either of those given may be any bytes, and `claimed_type` NULL. */
void file_describe(struct file *file, const char *path, const char *claimed_type);

/* Gives a described file, whose blob has its row, its own row and id. */
bool file_create(struct db *db, int64_t project, struct file *file, struct error *err);
bool file_load(struct db *db, int64_t project, const char *id, struct file *out, struct error *err);
bool file_write_json(struct db *db, int64_t project, const char *id, GString *out,
		     struct error *err);
bool file_delete(struct db *db, const struct file *file, struct error *err);
/* Turns `file` into a new one that the session owns, with the same bytes and no expiry. */
bool file_copy_to_session(const struct thread *thread, struct file *file, struct error *err);

/* What is known of one path in a session's outputs, even if its file has been deleted since. */
struct output_mark {
	int64_t stamp;
	struct digest sha256;
};

/* Zeroes *out for a path that is new. */
bool file_find_output(struct db *db, int64_t session_pk, const char *path, struct output_mark *out,
		      struct error *err);
/* A path keeps its file's id. With a `blob_pk` of 0 only the stamp is stored. */
bool file_set_output(const struct thread *thread, const char *path, const struct output_mark *mark,
		     int64_t blob_pk, struct error *err);

bool file_any_expired(struct db *db, bool *out, struct error *err);
/* Frees the bytes of a bounded number of them. */
bool file_expire_some(struct db *db, struct error *err);
