/* download.h - replies that are a file's bytes, which a browser saves and never shows. */
#pragma once

#include "fcgi/request.h"

/* For bytes that the handler writes to req->reply. `media_type` must be fit for a header. */
void download_describe(struct request *req, const char *filename, const char *media_type);
/* Opens req->reply_fd, a file with no name, for the handler to write more than memory should hold.
 */
bool download_temporary(struct request *req, const char *filename, const char *media_type,
			struct error *err);
/* Has nginx send a whole blob, or the Range of it that was asked for. */
bool download_blob(struct request *req, int64_t blob_pk, const char *filename,
		   const char *media_type, struct error *err);
