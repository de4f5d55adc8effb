/*
 * backend.h - the kinds of sandbox that can be asked for, and what each can do.
 *
 * Any of them can be named. Only one that is registered can run a tool, and none ever stands in
 * for another.
 */
#pragma once

#include "base/error.h"

enum backend_cap {
	BACKEND_CAP_NETWORK_RULES = 1 << 0, /* nothing gets out that `networking` does not allow */
	BACKEND_CAP_RESOURCE_LIMITS = 1 << 1,
	BACKEND_CAP_IMAGE = 1 << 2,
	BACKEND_CAP_POD = 1 << 3,
};

struct backend {
	const char *name;	   /* in an environment */
	const char *settings_name; /* as sandbox.provider of the settings */
	unsigned caps;		   /* bits of enum backend_cap */
};

extern const struct backend backend_local, backend_self_hosted;
extern const char *const backend_names[];

/* By either of its names, or NULL. */
const struct backend *backend_find(const char *name);

/* These are for the processes of a running stack. */
bool backend_is_registered(const struct backend *backend);
/* Writes an array of names. */
void backend_write_registered(GString *out, const char *key);
/* "local, docker", or "none". The caller owns it. */
char *backend_list_registered(void);
/* Says that `backend` is not registered, and which are. The caller owns it. */
char *backend_describe_absence(const struct backend *backend);
