/*
 * compaction.h - choosing the old part of a history, and asking for a summary of it.
 *
 * The old part goes to the model as plain text in one message. That is a valid request wherever
 * the cut is, and can be shortened to any size.
 */
#pragma once

#include "jobs/loop/history.h"

struct compaction {
	int64_t through_pk;  /* of the last entry to be summarised; 0 if there is nothing to gain */
	GPtrArray *passages; /* the earlier summary and those entries, as text */
	GString *system;     /* all system messages up to there */
};

/* Keeps a tail of up to `kept_tokens`, and never parts a call from its result. */
bool compaction_plan(struct compaction *compaction, const struct history *history, struct db *db,
		     int64_t kept_tokens, struct error *err);
void compaction_clear(struct compaction *compaction);
#define auto_compaction __attribute__((cleanup(compaction_clear)))

/* Appends the old part in about `max_bytes`. The longest passages lose most. */
void compaction_write_excerpt(const struct compaction *compaction, size_t max_bytes, GString *out);
/* Makes `conversation` the request for a summary. */
void compaction_write_request(const struct compaction *compaction, size_t max_bytes,
			      const struct wire *wire, struct conversation *conversation);
