/*
 * transcript.h - the conversation as the model sees it, in a form that belongs to no provider.
 *
 * It is written in the same transaction as the events that it mirrors. An entry is one of:
 *
 *   {"role": "user" or "system", "content": [block]}
 *   {"role": "tool", "call_id": id, "is_error": bool, "content": [block]}
 *   {"role": "assistant", "content": [part]}
 *
 * Blocks are the API's own. A part is one of:
 *
 *   {"type": "text", "text": text}
 *   {"type": "call", "id": id, "name": name, "input": JSON text, "opaque"?: opaque}
 *   {"type": "opaque", "opaque": opaque}
 *
 * An opaque value is {"wire": name, "json": JSON text}: something that one wire format needs
 * back unchanged, such as signed thinking, and that no other is shown.
 */
#pragma once

#include "core/thread.h"

bool transcript_append(struct thread *thread, const char *entry, struct error *err);
/* For the roles "user" and "system". */
bool transcript_append_message(struct thread *thread, const char *role, json_object *content,
			       struct error *err);

/* Whether the model has answered all that it was told. */
bool transcript_ends_with_reply(const struct thread *thread, bool *out, struct error *err);

enum transcript_column { TRANSCRIPT_PK, TRANSCRIPT_ENTRY };
/* The entries after the key `after`, in order. For an auto_stmt variable. */
sqlite3_stmt *transcript_scan(struct db *db, int64_t thread_pk, int64_t after, struct error *err);
