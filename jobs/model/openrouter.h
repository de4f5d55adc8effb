/* openrouter.h - what OpenRouter adds to Chat Completions. */
#pragma once

#include "jobs/model/reply.h"

/* Writes the member `provider`, from a preset's routing. */
void openrouter_write_routing(GString *out, const char *routing);

/* Adds the `reasoning_details` of one delta to `pieces`. */
void openrouter_collect_reasoning(GString *pieces, json_object *details);
/* Writes the member `reasoning_details` as a reply that was not streamed would have it. */
void openrouter_write_reasoning(GString *out, const GString *pieces);
