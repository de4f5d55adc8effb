/*
 * errand.h - API requests that need a provider's answer: see core/notice.h.
 *
 * They run on a few threads of their own, so that a slow provider holds up no run and no other
 * request. The JSON of an errand is one of:
 *
 *   {"do": "test_settings", "project"?: key, "model": that section of a settings document}
 *   {"do": "test_provider", "provider": id or name, "model"?: id}
 *   {"do": "list_models", "provider": id or name}
 *   {"do": "approve_preset", "project": key, "body": what fits preset_create_fields}
 *   {"do": "test_storage", "connection": id or name, or null for the local disk}
 *   {"do": "fetch_blob", "blob": key}
 */
#pragma once

#include <stddef.h>

void errands_init(void);
/* Does not block. Copies `json`, and takes over `pipe`, to which it writes the outcome. */
void errand_start(const char *json, size_t size, int pipe);
