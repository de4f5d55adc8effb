/* settings_check.h - whether a settings document could be put to use, and with what. */
#pragma once

#include "core/settings.h"

/* Writes the issues as the items of an array: {path, code, message}. None means that it is valid.
 */
bool settings_check(struct db *db, json_object *document, GString *issues, struct error *err);
/* The same for one top-level section. */
bool settings_check_section(struct db *db, json_object *document, const char *name, GString *issues,
			    struct error *err);
/* The catalogue of what each section's provider can be. */
void settings_write_adapters(GString *out);
