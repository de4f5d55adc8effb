/* vendor.h - the providers of models, as a table: each speaks one of three wire formats. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum wire_format { WIRE_MESSAGES, WIRE_CHAT_COMPLETIONS, WIRE_RESPONSES };
extern const char *const wire_format_names[];

struct vendor {
	const char *name, *label;
	const char *base_url;	  /* NULL if it has to be given */
	const char *key_variable; /* where its own tools look for the key; NULL if it needs none */
	const char *url_variable;
	const char *default_model; /* NULL if one has to be named */
	int64_t context_window;
	enum wire_format wire;
	bool reports_cost;
	bool routes;			  /* takes OpenRouter's routing options */
	bool wants_max_completion_tokens; /* in Chat Completions, in place of max_tokens */
};

/* Ends with { 0 }. */
extern const struct vendor vendors[];

/* Ignores letter case. NULL if there is none. */
const struct vendor *vendor_find(const char *name);
/* All the names, for a message. The caller owns it. */
char *vendor_list(void);
