/* id.h - identifiers and secrets, from the kernel's random source. Any thread may call. */
#pragma once

enum { ID_MAX_LENGTH = 79 };

struct id {
	char text[ID_MAX_LENGTH + 1];
};

/*
 * "<prefix>_" and 24 letters and digits. The first eight count milliseconds, so that an index
 * of ids grows at its end; the rest hold 95 random bits.
 */
struct id id_generate(const char *prefix);
/* "<prefix>_" and 40 random letters and digits. */
struct id id_generate_secret(const char *prefix);
/* Copies an id. NULL gives the empty id. */
struct id id_from(const char *text);
