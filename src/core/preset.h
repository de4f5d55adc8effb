/*
 * preset.h - a model of one provider with its settings, under a name that agents use.
 *
 * A preset never changes, and its name is never given to another. One that is archived cannot be
 * chosen any more, but goes on working for the agent versions that name it.
 */
#pragma once

#include "core/page.h"

/* clang-format off */
/* What the workspace's own model can be given too. */
#define PRESET_LIMIT_FIELDS \
	{ MEMBER("context_window", FIELD_INTEGER), .min = 1000, .max = G_MAXINT32 }, \
	{ MEMBER("max_output_tokens", FIELD_INTEGER), .min = 16, .max = G_MAXINT32 }, \
	{ MEMBER("fallbacks", FIELD_ARRAY), .max = 8, ITEMS(.types = FIELD_TEXT, .min = 1, .max = 256), \
	  .doc = "The models to go on with, in order, when this one's provider stays down." }
/* clang-format on */

extern const struct field preset_create_fields[], preset_duplicate_fields[];
/* Within a project. The second has them, and `default`, as the official API's models. */
extern const struct listing preset_listing, preset_model_listing;

struct preset {
	int64_t provider_pk; /* 0 if there is no such preset */
	bool archived;
	char *model;
	json_object *settings;
};

bool preset_load(struct db *db, int64_t project, const char *name, struct preset *out,
		 struct error *err);
void preset_clear(struct preset *preset);
#define auto_preset __attribute__((cleanup(preset_clear)))

bool preset_exists(struct db *db, int64_t project, const char *name, bool *out, struct error *err);
/* Refuses the validated `model` of an agent if it names an archived preset. */
bool preset_check_choice(struct db *db, int64_t project, json_object *model, struct error *err);
bool preset_write(struct db *db, int64_t project, const char *name, GString *out,
		  struct error *err);
bool preset_write_model(struct db *db, int64_t project, const char *name, GString *out,
			struct error *err);

/* All that preset_create() would refuse. Sets *exists if this very preset is there already. */
bool preset_check(struct db *db, int64_t project, json_object *body, bool *exists,
		  struct error *err);
/* `listed` is the model as its provider's catalogue has it, or NULL. Safe to repeat. */
bool preset_create(struct db *db, int64_t project, json_object *body, json_object *listed,
		   struct error *err);
bool preset_duplicate(struct db *db, int64_t project, const char *name, json_object *patch,
		      struct error *err);
bool preset_archive(struct db *db, int64_t project, const char *name, struct error *err);
