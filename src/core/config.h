/*
 * config.h - config.yaml, which is where a workspace's settings come from at first.
 *
 * They follow it, and the environment, from start to start, until they are saved through the API.
 */
#pragma once

#include "base/json.h"
#include "store/db.h"

/* The settings document that the file means. A missing file counts as empty. The caller owns it. */
bool config_read(const char *path, json_object **out, struct error *err);
/*
 * Makes `config` the next revision of the settings, if it differs. Settings that were edited are
 * kept, and *is_ignored then tells whether the file asked for anything else.
 */
bool config_apply(struct db *db, json_object *config, bool *is_ignored, struct error *err);
