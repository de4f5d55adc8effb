/*
 * replay.h - the header Idempotency-Key: a write that is sent again gets its first answer.
 *
 * A write that failed changed nothing, and is not remembered. A stream is sent again from the log,
 * and an errand is run again.
 */
#pragma once

#include "fcgi/request.h"

/* All three do nothing for a request without the header. This one hashes, so it comes first. */
bool replay_prepare(struct request *req, struct error *err);
/* Within the write's transaction. Sets req->replayed, and the answer, if it was made before. */
bool replay_recall(struct request *req, struct error *err);
bool replay_remember(struct request *req, struct error *err);
