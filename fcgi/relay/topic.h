/*
 * topic.h - the clients that are listening, by log: that of a session, or of a project's changes.
 *
 * A subscriber is a cursor into its log. Those that keep up share each read of it, and
 * one that is slow reads for itself when its socket drains, so nobody is skipped or buffered for.
 */
#pragma once

#include <uv.h>

#include "core/notice.h"
#include "store/db.h"

void topics_init(uv_loop_t *loop, struct db *db);

/* All of these only note what is due. It is sent before the loop next sleeps. */

/* Takes over `fd`. */
void topic_subscribe(const struct stream_grant *grant, int fd);
void topic_appended(int64_t log);
void topic_live(int64_t session_pk, const struct live_piece *piece, const char *text, size_t size);
/* Reads every log again, and ends the streams whose key was revoked. */
void topics_refresh(void);

/* Sends what the logs hold and sockets take, now. For just before exiting. */
void topics_flush(void);
/* Keeps quiet streams from looking dead to clients and proxies. */
void topics_ping(void);
