#include "cli/chat/staging.h"

#include <string.h>

#include "base/emit.h"
#include "cli/client.h"
#include "core/content.h"

#define LIFE_S "86400"

static bool upload(const char *path, staging **files, struct error *err)
{
	const struct form_item form[] = { { "expires_in_seconds", .text = LIFE_S },
					  { "file", .path = path },
					  { 0 } };
	auto_json json_object *file = NULL;

	if (!client_upload("/v1/files", form, &file, err))
		return false;
	*files = *files ?: g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(*files, g_strdup(json_get_text(file, "id") ?: ""));
	return true;
}

bool staging_upload(char *const *paths, staging **files, struct error *err)
{
	for (char *const *path = paths; path && *path; path++) {
		if (!client_check_upload(*path, err))
			return false;
	}
	for (char *const *path = paths; path && *path; path++) {
		if (!upload(*path, files, err))
			return false;
	}
	return true;
}

void staging_write_content(const staging *files, const char *text, GString *out)
{
	emit_array(out, "content");
	for (unsigned i = 0; i < files->len; i++) {
		emit_object(out, NULL);
		emit_text(out, "type", "document");
		emit_object(out, "source");
		emit_text(out, "type", "file");
		emit_text(out, "file_id", files->pdata[i]);
		emit_object_end(out);
		emit_object_end(out);
	}
	if (!content_text_is_blank(text, strlen(text)))
		content_write_text(out, text, strlen(text));
	emit_array_end(out);
}

/* The colon before MOUNT, unless it is part of the name of a file that exists. */
static const char *find_divider(const char *choice)
{
	return g_file_test(choice, G_FILE_TEST_EXISTS) ? NULL : strrchr(choice, ':');
}

static char *local_path_of(const char *choice)
{
	const char *divider = find_divider(choice);

	return divider ? g_strndup(choice, divider - choice) : g_strdup(choice);
}

/* A MOUNT that is left out, or ends in a slash, takes the file's own name. */
static char *mount_path_of(const char *choice, const char *local_path)
{
	const char *divider = find_divider(choice);
	const char *mount = divider ? divider + 1 : "";
	g_autofree char *name = g_path_get_basename(local_path);
	g_autofree char *path =
		g_strconcat(mount, !*mount || g_str_has_suffix(mount, "/") ? name : "", NULL);

	return g_utf8_make_valid(path, -1);
}

bool staging_write_mounts(char *const *choices, staging **files, GString *out, struct error *err)
{
	unsigned count = choices ? g_strv_length((char **)choices) : 0;
	g_auto(GStrv) paths = g_new0(char *, count + 1);

	for (unsigned i = 0; i < count; i++)
		paths[i] = local_path_of(choices[i]);
	if (!staging_upload(paths, files, err))
		return false;
	for (unsigned i = 0; i < count; i++) {
		g_autofree char *mount_path = mount_path_of(choices[i], paths[i]);

		emit_object(out, NULL);
		emit_text(out, "type", "file");
		emit_text(out, "file_id", (*files)->pdata[i]);
		emit_text(out, "mount_path", mount_path);
		emit_object_end(out);
	}
	return true;
}

void staging_discard(staging **files)
{
	g_autoptr(GPtrArray) ids = g_steal_pointer(files);
	struct error left_to_expire;

	for (unsigned i = 0; ids && i < ids->len; i++) {
		g_autofree char *path = CLIENT_PATH("/v1/files/{}", ids->pdata[i]);

		if (!client_call("DELETE", path, NULL, NULL, &left_to_expire))
			return;
	}
}
