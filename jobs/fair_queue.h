/*
 * fair_queue.h - shares a number of slots among those who want one.
 *
 * A free slot goes to the API key that holds the fewest, within that to the agent that holds the
 * fewest, and then to whoever is oldest. So a backlog delays others by one free slot at most.
 * The caller does the locking.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it wants nothing. Its memory must last until it is released. */
struct ticket {
	enum { TICKET_UNUSED, TICKET_WAITING, TICKET_ADMITTED } state;
	int64_t age; /* lower is older */
	struct lane *lane;
	GList link;
};

struct fair_queue {
	int64_t limit; /* the caller's to set, at any time */
	int64_t admitted;
	GHashTable *accounts;
	GQueue waiting_lanes;
};

void fair_queue_init(struct fair_queue *queue);
/* Every ticket has to be released. */
void fair_queue_clear(struct fair_queue *queue);

/* Makes an unused ticket wait. */
void fair_queue_join(struct fair_queue *queue, struct ticket *ticket, int64_t key_pk,
		     int64_t agent_pk, int64_t age);
/* Admits the ticket that is next, and returns it; or NULL if there is none, or no room. */
struct ticket *fair_queue_admit_next(struct fair_queue *queue);
/* Admits a waiting ticket out of turn, and beyond the limit. */
void fair_queue_admit(struct fair_queue *queue, struct ticket *ticket);
/* Takes a ticket in any state, and leaves it unused. */
void fair_queue_release(struct fair_queue *queue, struct ticket *ticket);
