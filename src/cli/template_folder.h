/*
 * template_folder.h - a template on disk: a manifest, and files under agents/, skills/ or mcp/.
 *
 * The caller owns each *out. A bundle that comes from here has been checked whole.
 */
#pragma once

#include "base/json.h"
#include "cli/bundle.h"

#define TEMPLATE_MANIFEST "manifest.yaml"

bool template_folder_exists(const char *directory);
bool template_folder_read_manifest(const char *directory, json_object **out, struct error *err);
/* The files to install, which leaves out the manifest and whatever is hidden. */
bool template_folder_read(const char *directory, GPtrArray **out, struct error *err);
/* A workspace's agents and skills with a new manifest, and nothing that is likely to be secret. */
bool template_folder_export(const char *workspace, const char *name, const char *description,
			    GPtrArray **out, struct error *err);
