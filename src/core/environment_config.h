/*
 * environment_config.h - what an environment asks of its sandboxes.
 *
 * The stored form is the official `config`, with our own members beside its own where they are
 * set. What the chosen backend could not honour is refused, but for resource limits, which only
 * draw a warning.
 */
#pragma once

#include "base/field.h"
#include "core/backend.h"

extern const struct field environment_config_fields[];

/*
 * Writes the stored config `before` (NULL for none) with the validated `patch` applied. What that
 * leaves out is kept, and what it makes null is reset.
 */
bool environment_config_write(GString *out, json_object *before, json_object *patch,
			      struct error *err);

/* The backend that a stored config names, or NULL if it follows the settings. */
const struct backend *environment_config_backend(json_object *config);
/* What `backend` will not enforce of a stored config, or NULL. The caller owns it. */
char *environment_config_warning(json_object *config, const struct backend *backend);
