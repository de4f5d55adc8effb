/*
 * history.h - what the model is shown of a thread's transcript, encoded for the provider.
 *
 * Encoded histories are cached, so that the work of a turn does not grow with its session. The
 * cache is bounded, and one that is not in it is simply encoded again.
 */
#pragma once

#include "core/context.h"
#include "jobs/model/wire.h"

/* What a provider may refuse a request for, as bits. */
enum suspect { SUSPECT_MEDIA = 1 << 0, SUSPECT_OPAQUE = 1 << 1 };

struct history {
	int64_t thread_pk; /* first, as it is the key in the cache */
	const struct wire *wire;
	char *model; /* the label of the one that it is for */
	GList link;

	int64_t last_pk; /* of the entries that it holds; 0 until it is read */
	struct context context;
	struct conversation conversation;
	bool has_media, has_opaque;
	unsigned on_trial; /* suspects that are left out, to see if the provider then answers */
	int64_t tokens;	   /* a guess, from the size of the entries other than system messages */
	/* What the provider counted for the last request, less what the guess was then. */
	int64_t token_correction;

	/* Limits that refusals have taught us, or 0. */
	int64_t window_tokens, output_tokens;
};

/* The history is the caller's alone until it gives it back. */
struct history *history_take(int64_t thread_pk);
void history_give_back(struct history *history);
void history_forget(int64_t thread_pk);

/* Says whom it is for, which has to come before all else. */
void history_aim(struct history *history, const struct wire *wire, const char *model);
/* Adds the entries that it lacks. */
bool history_catch_up(struct history *history, struct db *db, struct error *err);
/* Has it read anew, as it must be once the thread's context has changed. */
void history_reset(struct history *history);

/* Leaves out just these suspects from now on. */
void history_try_without(struct history *history, unsigned suspects);

enum { BYTES_PER_TOKEN = 4 };
/* About how many tokens a transcript entry takes. `size` is that of its text. */
int64_t history_weigh(json_object *entry, size_t size);
