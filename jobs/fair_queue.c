#include "jobs/fair_queue.h"

/* The tickets of one API key. It lasts as long as it has lanes. */
struct account {
	int64_t key_pk; /* first, as it is the key in `accounts` */
	int64_t admitted;
	GHashTable *lanes;
};

/* Those of them that are for one agent. It lasts as long as it has tickets. */
struct lane {
	int64_t agent_pk; /* first, as it is the key in `lanes` */
	int64_t admitted;
	struct account *account;
	GQueue waiting; /* the oldest first */
	GList link;	/* in `waiting_lanes`, while any wait */
};

static void free_account(void *account)
{
	g_hash_table_unref(((struct account *)account)->lanes);
	g_free(account);
}

void fair_queue_init(struct fair_queue *queue)
{
	*queue = (struct fair_queue){ .accounts = g_hash_table_new_full(g_int64_hash, g_int64_equal,
									free_account, NULL) };
}

void fair_queue_clear(struct fair_queue *queue)
{
	g_clear_pointer(&queue->accounts, g_hash_table_unref);
}

static struct lane *lane_for(struct fair_queue *queue, int64_t key_pk, int64_t agent_pk)
{
	struct account *account = g_hash_table_lookup(queue->accounts, &key_pk);

	if (!account) {
		account = g_new(struct account, 1);
		*account = (struct account){ key_pk, .lanes = g_hash_table_new_full(g_int64_hash,
										    g_int64_equal,
										    g_free, NULL) };
		g_hash_table_add(queue->accounts, account);
	}

	struct lane *lane = g_hash_table_lookup(account->lanes, &agent_pk);

	if (!lane) {
		lane = g_new(struct lane, 1);
		*lane = (struct lane){ agent_pk, .account = account, .link.data = lane };
		g_hash_table_add(account->lanes, lane);
	}
	return lane;
}

void fair_queue_join(struct fair_queue *queue, struct ticket *ticket, int64_t key_pk,
		     int64_t agent_pk, int64_t age)
{
	struct lane *lane = lane_for(queue, key_pk, agent_pk);
	GList *older = lane->waiting.tail;

	*ticket = (struct ticket){ TICKET_WAITING, age, lane, .link.data = ticket };
	if (!older)
		g_queue_push_tail_link(&queue->waiting_lanes, &lane->link);
	while (older && ((struct ticket *)older->data)->age > age)
		older = older->prev;
	g_queue_insert_after_link(&lane->waiting, older, &ticket->link);
}

static struct ticket *oldest(const struct lane *lane)
{
	return lane->waiting.head->data;
}

static bool comes_before(const struct lane *lane, const struct lane *other)
{
	if (lane->account->admitted != other->account->admitted)
		return lane->account->admitted < other->account->admitted;
	if (lane->admitted != other->admitted)
		return lane->admitted < other->admitted;
	return oldest(lane)->age < oldest(other)->age;
}

struct ticket *fair_queue_admit_next(struct fair_queue *queue)
{
	const struct lane *best = NULL;

	if (queue->admitted >= queue->limit)
		return NULL;
	for (const GList *link = queue->waiting_lanes.head; link; link = link->next) {
		if (!best || comes_before(link->data, best))
			best = link->data;
	}
	if (!best)
		return NULL;

	struct ticket *ticket = oldest(best);

	fair_queue_admit(queue, ticket);
	return ticket;
}

static void stop_waiting(struct fair_queue *queue, struct ticket *ticket)
{
	struct lane *lane = ticket->lane;

	g_queue_unlink(&lane->waiting, &ticket->link);
	if (!lane->waiting.length)
		g_queue_unlink(&queue->waiting_lanes, &lane->link);
}

static void count_admitted(struct fair_queue *queue, struct lane *lane, int change)
{
	queue->admitted += change;
	lane->admitted += change;
	lane->account->admitted += change;
}

void fair_queue_admit(struct fair_queue *queue, struct ticket *ticket)
{
	stop_waiting(queue, ticket);
	count_admitted(queue, ticket->lane, 1);
	ticket->state = TICKET_ADMITTED;
}

void fair_queue_release(struct fair_queue *queue, struct ticket *ticket)
{
	struct lane *lane = ticket->lane;

	if (ticket->state == TICKET_UNUSED)
		return;
	if (ticket->state == TICKET_WAITING)
		stop_waiting(queue, ticket);
	else
		count_admitted(queue, lane, -1);
	*ticket = (struct ticket){ 0 };
	if (lane->admitted || lane->waiting.length)
		return;

	struct account *account = lane->account;

	g_hash_table_remove(account->lanes, lane);
	if (!g_hash_table_size(account->lanes))
		g_hash_table_remove(queue->accounts, account);
}
