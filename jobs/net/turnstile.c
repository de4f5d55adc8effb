#include "jobs/net/turnstile.h"

#include <glib.h>
#include <string.h>

struct turnstile {
	char *origin;
	GQueue waiting;
	unsigned admitted; /* and still without a connection */
	unsigned width;	   /* the most that may be */
};

/* Those that are in use: there are few providers. */
static GSList *turnstiles;

static struct turnstile *open_turnstile(const char *origin)
{
	for (const GSList *link = turnstiles; link; link = link->next) {
		struct turnstile *turnstile = link->data;

		if (!strcmp(turnstile->origin, origin))
			return turnstile;
	}

	struct turnstile *turnstile = g_new(struct turnstile, 1);

	*turnstile = (struct turnstile){ g_strdup(origin), .width = 1 };
	turnstiles = g_slist_prepend(turnstiles, turnstile);
	return turnstile;
}

struct turnstile *turnstile_join(const char *url, void *transfer)
{
	const char *host = strstr(url, "//") + strlen("//");
	g_autofree char *origin = g_strndup(host, strcspn(host, "/"));
	struct turnstile *turnstile = open_turnstile(origin);

	g_queue_push_tail(&turnstile->waiting, transfer);
	return turnstile;
}

void turnstile_leave(struct turnstile *turnstile, void *transfer, enum passage passage)
{
	if (!g_queue_remove(&turnstile->waiting, transfer))
		turnstile->admitted--;
	if (passage == PASSAGE_SHARED)
		turnstile->width = 1;
	else if (passage == PASSAGE_CONNECTED)
		turnstile->width++;
	else if (passage == PASSAGE_FAILED)
		turnstile->width = turnstile->admitted + turnstile->waiting.length + 1;
	if (turnstile->admitted || turnstile->waiting.length)
		return;
	turnstiles = g_slist_remove(turnstiles, turnstile);
	g_free(turnstile->origin);
	g_free(turnstile);
}

void *turnstile_admit(void)
{
	for (const GSList *link = turnstiles; link; link = link->next) {
		struct turnstile *turnstile = link->data;

		if (turnstile->waiting.length && turnstile->admitted < turnstile->width) {
			turnstile->admitted++;
			return g_queue_pop_head(&turnstile->waiting);
		}
	}
	return NULL;
}
