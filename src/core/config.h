/*
 * config.h - config.yaml, which is where a workspace's settings and environments come from at
 * first.
 *
 * They follow it, and the environment, from start to start, until they are saved through the API.
 */
#pragma once

#include "base/json.h"
#include "store/db.h"

struct config {
	json_object *settings;	   /* the document that the file means */
	json_object *environments; /* valid configs by name, or NULL */
};

/* A missing file counts as empty. */
bool config_read(const char *path, struct config *out, struct error *err);
void config_clear(struct config *config);
#define auto_config __attribute__((cleanup(config_clear)))

/*
 * Makes the next revision of the settings, if they differ, and imports the environments. Settings
 * that were edited are kept, and *is_ignored then tells whether the file asked for anything else.
 */
bool config_apply(struct db *db, const struct config *config, bool *is_ignored, struct error *err);
