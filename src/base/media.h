/* media.h - the kinds of image and document that models take. Needs only libc. */
#pragma once

#include <stddef.h>
#include <string.h>

/* Of the bytes themselves, which come to 5 and 20 MiB as base64. */
enum { MEDIA_MAX_IMAGE_BYTES = 3932160, MEDIA_MAX_PDF_BYTES = 15728640, MEDIA_MAGIC_BYTES = 12 };

#define MEDIA_PDF "application/pdf"

/* The media type that the first bytes of a file show, or NULL. */
static inline const char *media_type_of(const char *bytes, size_t size)
{
	if (size < MEDIA_MAGIC_BYTES)
		return NULL;
	if (!memcmp(bytes, "\x89PNG\r\n\x1a\n", 8))
		return "image/png";
	if (!memcmp(bytes, "\xff\xd8\xff", 3))
		return "image/jpeg";
	if (!memcmp(bytes, "GIF87a", 6) || !memcmp(bytes, "GIF89a", 6))
		return "image/gif";
	if (!memcmp(bytes, "RIFF", 4) && !memcmp(bytes + 8, "WEBP", 4))
		return "image/webp";
	return memcmp(bytes, "%PDF-", 5) ? NULL : MEDIA_PDF;
}

static inline size_t media_max_bytes(const char *type)
{
	return strcmp(type, MEDIA_PDF) ? MEDIA_MAX_IMAGE_BYTES : MEDIA_MAX_PDF_BYTES;
}
