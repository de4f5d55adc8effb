/* workspace.h - where a workspace keeps things. */
#pragma once

#include "base/error.h"

#define WORKSPACE_STATE_NAME ".managed-agents"

/* The project that a fresh workspace has. */
enum { PROJECT_DEFAULT = 1 };

/* The places that can be chosen. Each but the root has a default, which NULL asks for. */
struct workspace_paths {
	char *root;
	char *state;
	char *config;
	char *agents;
	char *skills;
	char *log;
};

/* All paths are absolute, and owned. */
struct workspace {
	struct workspace_paths paths;
	char *database;
	char *sandboxes; /* one directory per session */
	char *blobs;
	char *spool; /* uploads on their way in */
	char *lock;
	char *keys;
};

void workspace_init(struct workspace *workspace, const struct workspace_paths *chosen);
void workspace_clear(struct workspace *workspace);
#define auto_workspace __attribute__((cleanup(workspace_clear)))

/* Creates the state directories that are missing, for the owner's eyes only. */
bool workspace_make_state(const struct workspace *workspace, struct error *err);
