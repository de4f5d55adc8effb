/* agent.h - agents and their versions, which never change once they are written. */
#pragma once

#include "core/page.h"

/* An agent at one of its versions. */
struct agent {
	int64_t pk;
	int64_t project;
	int64_t version_pk;
	int64_t version;
	int64_t seed_version; /* 0 unless it came from a file */
	bool archived;
	char *id, *name, *snapshot, *metadata;
};

void agent_clear(struct agent *agent);
#define auto_agent __attribute__((cleanup(agent_clear)))

extern const struct listing agent_listing;	   /* within a project */
extern const struct listing agent_version_listing; /* within an agent */

/* A `version` of 0 is the latest. */
bool agent_load(struct db *db, int64_t project, const char *id, int64_t version, struct agent *out,
		struct error *err);
bool agent_write(struct db *db, int64_t project, const char *id, int64_t version, GString *out,
		 struct error *err);
bool agent_count(struct db *db, int64_t project, int64_t *out, struct error *err);

/* `definition` and `patch` have been validated by the tables in definition.h. */
bool agent_create(struct db *db, int64_t project, const char *id, json_object *definition,
		  struct error *err);
/* Refuses what saving would, and else only writes the snapshot. A new agent has only a project. */
bool agent_check(struct db *db, const struct agent *agent, json_object *definition,
		 GString *snapshot, struct error *err);
/* These two take the latest version, and add another only if something changes. */
bool agent_update(struct db *db, const struct agent *agent, json_object *patch, struct error *err);
bool agent_replace(struct db *db, const struct agent *agent, json_object *definition,
		   struct error *err);
/* Whether `definition`, taken whole, describes this version. */
bool agent_matches(const struct agent *agent, json_object *definition, bool *out,
		   struct error *err);
bool agent_archive(struct db *db, const struct agent *agent, struct error *err);
/* Records that the latest version is the one in the agent's seed file. */
bool agent_mark_seeded(struct db *db, int64_t project, const char *id, struct error *err);
