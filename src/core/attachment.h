/*
 * attachment.h - files that a message names, in blocks whose source is {"type": "file"}.
 *
 * Each is mounted in the sandbox, whatever its type. The model is told where, and is also shown
 * an image, a PDF or a short text itself.
 */
#pragma once

#include "core/thread.h"

/* Of the file that a block names, or NULL. */
const char *attachment_id(json_object *block);

/* When the message is accepted. From then on the file may be deleted. */
bool attachment_mount_all(struct thread *thread, json_object *content, struct error *err);
/* Writes the blocks of `content` as the model is to see them, as items of an open array. */
bool attachment_write_blocks(struct thread *thread, json_object *content, GString *out,
			     struct error *err);
