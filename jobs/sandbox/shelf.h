/*
 * shelf.h - what a session is given to read: its sandbox's /mnt.
 *
 * Only the runner writes there, so it holds no link that a command has made. A place on it, such as
 * /mnt/skills, is stocked whole and in one step, and shows at once in a sandbox that is running.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

#define SHELF_PATH "/mnt" /* in a session's directory, as in its sandbox's root */

/* For a sandbox's `directory`. */
bool shelf_make(const char *directory, struct error *err);
/* `place` is as the sandbox sees it. */
bool shelf_make_mount_point(const char *directory, const char *place, struct error *err);
void shelf_remove_unused(const char *directory);

struct shelf_draft {
	char *place;   /* on the host, as are the others */
	char *staging; /* where it is put together */
	char *mark;    /* holds the label of what is in place */
	char *label;
};

/* `place` is as the sandbox sees it. `version` stands for all that it is to hold. */
void shelf_draft_init(struct shelf_draft *draft, const char *session_id, const char *place,
		      int64_t version);
void shelf_draft_clear(struct shelf_draft *draft);
#define auto_shelf_draft __attribute__((cleanup(shelf_draft_clear)))

/* Whether the place holds that version already. If not: begin, add and commit. */
bool shelf_is_current(const struct shelf_draft *draft);
bool shelf_begin(const struct shelf_draft *draft, struct error *err);
/* A `path` is below the place. A whole blob takes no space of its own, where that can be. */
bool shelf_add_blob(const struct shelf_draft *draft, const char *path, int fd, struct error *err);
bool shelf_add_range(const struct shelf_draft *draft, const char *path, bool is_executable, int fd,
		     int64_t offset, int64_t size, struct error *err);
bool shelf_add_text(const struct shelf_draft *draft, const char *path, const char *text,
		    size_t size, struct error *err);
bool shelf_commit(const struct shelf_draft *draft, struct error *err);
