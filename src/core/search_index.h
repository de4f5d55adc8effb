/*
 * search_index.h - keeping the full-text index in step with sessions.
 *
 * Nothing that writes a message knows of the index. One thread follows the tables of events and
 * sessions in small steps, each of which stores how far it has come, so a crash loses nothing.
 * A step opens its own transaction, and holds the write lock for a few milliseconds.
 */
#pragma once

#include "store/query.h"

/* With a key, these make words that no text folds into. A filter is thus one more term. */
#define SEARCH_SESSION_TAG "#s"
#define SEARCH_AGENT_TAG "#a"

/* Whether each of the next two has work. They do not load the index. */
bool search_index_is_behind(struct db *db, bool *out, struct error *err);
bool search_index_has_remains(struct db *db, bool *out, struct error *err);

/* Takes in some of what has been said, renamed or deleted. */
bool search_index_advance(struct db *db, bool *done, struct error *err);
/* FTS5 only marks deleted words. This rewrites a little more of the index without them. */
bool search_index_scrub(struct db *db, bool *done, struct error *err);

/* As much of a message event's text as is indexed. The caller owns it. */
GString *search_index_text_of(const char *body);
