/*
 * skill_header.h - the front matter of a SKILL.md, as people write it.
 *
 * It looks like YAML and often is not: "description: Set up: hooks" is common. So only the keys
 * that matter are read, a plain value is taken as it stands, and YAML gets the quoted and block
 * ones. No other key has any effect, `allowed-tools` included.
 */
#pragma once

#include "base/error.h"

#define SKILL_FILE "SKILL.md"

enum { SKILL_NAME_MAX_LENGTH = 64, SKILL_DESCRIPTION_MAX_LENGTH = 1024 };

struct skill_header {
	char *name; /* lower-case letters, digits and hyphens */
	char *description;
};

/* `folder` stands in for a missing name, and may be NULL. Errors do not name the file. */
bool skill_header_parse(const char *text, size_t size, const char *folder, struct skill_header *out,
			struct error *err);
void skill_header_clear(struct skill_header *header);
