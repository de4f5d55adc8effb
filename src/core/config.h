/* config.h - the workspace's model and limits, from config.yaml and the environment. */
#pragma once

#include "base/error.h"

enum wire_format { WIRE_ANTHROPIC, WIRE_CHAT_COMPLETIONS };

struct vendor {
	const char *name;
	enum wire_format wire;
	const char *base_url; /* NULL if it has to be given */
	const char *key_variable;
	const char *url_variable;
	const char *default_model;
	int64_t context_window;
	const char *output_limit_key; /* the member of a request that limits the reply */
};

struct limits {
	int64_t max_steps; /* model requests in a turn */
	int64_t max_repeated_calls;
	int64_t turn_seconds;
	int64_t model_attempts;
	int64_t model_silence_seconds;
	int64_t drain_seconds;
};

struct config {
	/* NULL if no model can be used, and then `problem` says why and what to do. */
	const struct vendor *vendor;
	char *problem;
	char *base_url;		   /* ends with the API's version, and without a slash */
	bool is_local;		   /* on loopback */
	char *api_key;		   /* NULL for a server that needs none */
	char *model_id;		   /* what an agent's "default" means */
	int64_t context_window;	   /* in tokens */
	int64_t max_output_tokens; /* 0 to leave it to the provider, if that allows it */
	struct limits limits;
};

/* Sets the limits even if it fails. A missing file counts as empty. Only a file that is wrong
 * fails, not the lack of a model. */
bool config_load(struct config *config, const char *path, struct error *err);
void config_clear(struct config *config);
#define auto_config __attribute__((cleanup(config_clear)))

/* What to ask the vendor for when an agent names `model`. Borrows from both arguments. */
const char *config_resolve_model(const struct config *config, const char *model);
