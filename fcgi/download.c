#include "fcgi/download.h"

#include <fcntl.h>

#include "core/blob.h"

/* nginx keeps only some headers of a redirect, and so adds these itself to a blob. */
#define INERT_HEADERS "X-Content-Type-Options: nosniff\r\nContent-Security-Policy: sandbox\r\n"

static void describe(struct request *req, const char *filename, const char *media_type,
		     const char *headers)
{
	g_autofree char *valid = g_utf8_make_valid(filename, -1);
	g_autofree char *escaped = g_uri_escape_string(valid, NULL, false);
	g_autofree char *plain =
		g_strcanon(g_strdup(valid), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " .-_", '_');

	req->content_type = g_strdup(media_type);
	req->headers = g_strdup_printf(
		"Content-Disposition: attachment; filename=\"%s\"; filename*=UTF-8''%s\r\n"
		"Cache-Control: private, no-cache\r\n%s",
		plain, escaped, headers);
}

void download_describe(struct request *req, const char *filename, const char *media_type)
{
	describe(req, filename, media_type, INERT_HEADERS);
}

bool download_temporary(struct request *req, const char *filename, const char *media_type,
			struct error *err)
{
	/* Not O_TMPFILE, which some file systems lack. */
	g_autofree char *path = blob_path(id_generate("blob").text);

	req->reply_fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
	if (req->reply_fd < 0 || unlink(path))
		return fail_errno(err, "Cannot make a temporary file");
	download_describe(req, filename, media_type);
	return true;
}

bool download_blob(struct request *req, int64_t blob_pk, const char *filename,
		   const char *media_type, struct error *err)
{
	auto_fd int fd = -1;
	struct blob blob;

	if (!blob_load(req->db, blob_pk, &blob, err) || !blob_open(&blob, &fd, err))
		return false;

	g_autofree char *redirect = g_strdup_printf(
		"X-Accel-Redirect: /.blob/%s\r\nETag: \"%s\"\r\n", blob.name.text, blob.sha256.hex);

	describe(req, filename, media_type, redirect);
	return true;
}
