/*
 * client.h - calls to a running server, for the commands that are its clients.
 *
 * An error from the server is a failure, of the same kind. A long call shows its progress.
 */
#pragma once

#include "base/json.h"
#include "cli/transfer.h"

#define CLIENT_ALL SIZE_MAX

/* Replaces each "{}" with the next of `parts`, escaped. The caller owns the result. */
char *client_path(const char *pattern, char *const *parts);
#define CLIENT_PATH(pattern, ...)                                                                  \
	client_path(pattern, (char *const *)(const char *[]){ __VA_ARGS__ })
/* Adds a query parameter, unless `value` is NULL. */
void client_add_query(GString *path, const char *name, const char *value);

/* `body` is JSON text, or NULL. The caller owns *out; `out` may be NULL. */
bool client_call(const char *method, const char *path, const char *body, json_object **out,
		 struct error *err);

/* Fails, and says why, unless the file can be sent. */
bool client_check_upload(const char *file, struct error *err);
/* Posts a form, whose files are never whole in memory. Otherwise as client_call(). */
bool client_upload(const char *path, const struct form_item *form, json_object **out,
		   struct error *err);

/* Borrows the array of one page's items. */
typedef void client_page_reader(void *context, json_object *items);
/* Follows a list's pages to its end, or until it has read `limit` items. */
bool client_read_pages(const char *path, size_t limit, client_page_reader *read, void *context,
		       struct error *err);
/* The same, into one array, which the caller owns. */
bool client_list(const char *path, size_t limit, json_object **out, struct error *err);
