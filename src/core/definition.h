/*
 * definition.h - what an agent is made of, as callers write it and as it is stored.
 *
 * The stored form is the snapshot: the agent as a session shows it, with every default filled
 * in. Equal definitions give equal text.
 */
#pragma once

#include "core/metadata.h"
#include "core/toolset.h"

extern const struct field definition_model_fields[];
extern const struct field definition_create_fields[];
extern const struct field definition_update_fields[];
/* What a session may say of its agent: on creation, and when it is updated. */
extern const struct field definition_override_fields[];
extern const struct field definition_session_update_fields[];

/*
 * Writes the snapshot `base` (NULL for none) with the members of the validated `patch` in place
 * of its own. A null member clears.
 */
bool definition_write(GString *out, const char *id, int64_t version, json_object *base,
		      json_object *patch, struct error *err);
