/* metadata.h - the labels that callers put on what they create. */
#pragma once

#include "base/field.h"

/* For a field that takes labels, or a patch to them. */
#define METADATA_FIELD                                                                             \
	.types = FIELD_OBJECT, .code = "invalid_metadata", .doc = "The caller's own labels.",      \
	ITEMS(.types = FIELD_TEXT, .max = 512, .code = "invalid_metadata")

/*
 * Writes the stored labels `current` (NULL for none) with `patch` (NULL for none) applied: a
 * string sets a key and null removes it. Keys are sorted, so equal labels give equal text.
 */
bool metadata_merge(const char *current, json_object *patch, GString *out, struct error *err);
/* Turns numbers and booleans among the `metadata` of `owner` into the strings they spell. */
void metadata_coerce(json_object *owner);
