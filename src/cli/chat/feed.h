/* feed.h - a session's events with no gap or repeat, across lost connections and restarts. */
#pragma once

#include "cli/stream.h"

enum { FEED_FROM_NOW = -1, FEED_WAIT_FOR_EVER = -1 };

struct feed {
	const char *session_id;
	int64_t seq;	     /* of the last event given; to begin with, or FEED_FROM_NOW */
	bool with_previews;  /* text as it is written, and what commands print */
	int64_t patience_ms; /* with a server that has gone, or FEED_WAIT_FOR_EVER */

	struct stream stream;
};

/* Fails at once if no server answers. */
bool feed_open(struct feed *feed, struct error *err);
/*
 * The caller owns *event, which is NULL once the session is archived. It may be called again after
 * a Ctrl-C.
 */
bool feed_next(struct feed *feed, json_object **event, struct error *err);
void feed_close(struct feed *feed);
#define auto_feed __attribute__((cleanup(feed_close)))
