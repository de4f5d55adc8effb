/*
 * skill_package.h - the files of one version of a skill, as they arrive from a zip, a form or a
 * folder.
 *
 * Their bytes go end to end into one blob. Whatever the source, a finished package has a SKILL.md
 * at its top and only plain, distinct, relative paths, so it can be written anywhere as it is.
 */
#pragma once

#include "core/blob.h"
#include "core/skill_header.h"

#define SKILL_NOT_A_FILE "%s is a link or a special file. A skill holds only files and folders."

enum {
	SKILL_MAX_FILES = 10000,
	SKILL_MAX_BYTES = 100 << 20,
	SKILL_MAX_PATH_BYTES = 1024,
	SKILL_MAX_DEPTH = 32,
	SKILL_FILE_MAX_BYTES = 1 << 20, /* of the SKILL.md */
};

struct skill_file {
	char *path;
	bool is_executable;
	int64_t offset, size_bytes;
};

/* An array that owns the paths of its files. */
GArray *skill_files_new(void);

struct skill_package {
	GArray *files; /* of struct skill_file */
	int64_t size_bytes;
	struct skill_header header; /* once it is finished */

	bool is_stored; /* else it is only summed, into `digest` */
	struct blob_writer writer;
	struct sha256_ctx hash;
	struct digest digest;
	int top_index; /* of the highest SKILL.md so far, or -1 */
	GString *top_text;
};

struct skill_package *skill_package_new(void);
void skill_package_free(struct skill_package *package);

static inline void drop_package(struct skill_package **package)
{
	g_clear_pointer(package, skill_package_free);
}
#define auto_package __attribute__((cleanup(drop_package)))

/* Has its bytes kept. Call it before the first file. */
bool skill_package_store(struct skill_package *package, struct error *err);

/* What desktops and git leave in folders, and no source should add. */
bool skill_path_is_litter(const char *path);
/* For a source that knows its size ahead, to be refused before it is read. */
bool skill_check_size(int64_t file_count, int64_t size_bytes, struct error *err);

/* A script or a program is executable whatever its source says, since many cannot say. */
bool skill_package_begin_file(struct skill_package *package, const char *path, bool is_executable,
			      struct error *err);
bool skill_package_write(struct skill_package *package, const void *bytes, size_t size,
			 struct error *err);
/* Writes that part of a file. */
bool skill_package_copy(struct skill_package *package, int fd, int64_t offset, int64_t size,
			struct error *err);
/* Takes off the folders around SKILL.md, and reads it. */
bool skill_package_finish(struct skill_package *package, struct error *err);
