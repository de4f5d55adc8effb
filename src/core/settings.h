/*
 * settings.h - the workspace's one settings document, and its revisions.
 *
 * Every run reads it when it is taken up, so a change needs no restart.
 */
#pragma once

#include "base/field.h"
#include "core/connection.h"
#include "store/query.h"

/* The options of loop_engine and of sandbox. */
struct limits {
	int64_t default_max_steps; /* model requests in a turn */
	int64_t max_repeated_calls;
	int64_t turn_seconds;
	int64_t model_attempts;
	int64_t model_silence_seconds;
	int64_t drain_seconds;
	int64_t max_concurrent_runs;
	int64_t timeout_seconds;
	int64_t max_sandboxes;
	int64_t max_snapshots;
	int64_t max_snapshot_mib;
};

struct settings {
	int64_t revision;
	bool was_edited;       /* through the API, so that config.yaml no longer counts */
	json_object *document; /* as it is shown: a key that is not a reference is masked */
	struct limits limits;
};

/* The whole document, and the options of its sections. */
extern const struct field settings_fields[];
extern const struct field settings_model_options[], settings_loop_options[],
	settings_artifact_options[], settings_sandbox_options[];

/* Every section with its defaults. The caller owns it. */
json_object *settings_defaults(void);
/* Gives a valid document the defaults that it leaves out. */
void settings_normalize(json_object *document);

bool settings_load(struct db *db, struct settings *out, struct error *err);
void settings_clear(struct settings *settings);
#define auto_settings __attribute__((cleanup(settings_clear)))

/* Stores a document that fits settings_fields as the next revision. */
bool settings_save(struct db *db, json_object *document, bool is_edit, struct error *err);
/* Whether two documents mean the same, the second being the stored one. */
bool settings_match(struct db *db, json_object *document, const struct settings *stored, bool *out,
		    struct error *err);
/* A copy that is fit to show. The caller owns it. */
json_object *settings_mask(json_object *document);

/* The key that a `model` section means, with the stored one for the mask. The caller owns *out. */
bool settings_model_key(struct db *db, json_object *model, char **out, struct error *err);
/* `api_key` is from settings_model_key(). Errors name fields of the whole document. */
bool settings_connect(json_object *model, const char *api_key, struct connection *out,
		      struct error *err);
