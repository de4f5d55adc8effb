/* seal.h - authenticated encryption of short texts, with AES-256-GCM. */
#pragma once

#include <stdbool.h>

struct seal_key {
	unsigned char bytes[32];
	char id[17]; /* names it, and gives nothing of it away */
};

/* The key is the SHA-256 of `text`. */
struct seal_key seal_key_from_text(const char *text);

/* As base64, which opens only under the same key and `context`. The caller owns it. */
char *seal_text(const struct seal_key *key, const char *context, const char *text);
/* NULL if it was changed, or sealed under another key or context. The caller owns it. */
char *seal_open(const struct seal_key *key, const char *context, const char *sealed);
