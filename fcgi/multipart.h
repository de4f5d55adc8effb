/*
 * multipart.h - finds the parts of a multipart/form-data body, without holding their bytes.
 *
 * A mail parser will not do: it takes a part that is itself a message apart, and decodes names.
 */
#pragma once

#include "base/error.h"

enum { MULTIPART_MAX_PARTS = 20000 };

struct form_part {
	char *name;
	char *filename;	  /* any bytes, with any directories; NULL for a text field */
	char *media_type; /* in lower case and without parameters, or NULL */
	int fd;		  /* of the whole body, which this does not own */
	int64_t offset, size;
};

/* An array of struct form_part. The caller owns *out. */
bool multipart_split(int fd, const char *content_type, GArray **out, struct error *err);
