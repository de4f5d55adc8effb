#include "jobs/fair_queue.h"
#include "tests/unit/unit.h"

enum { KEYS = 3, AGENTS = 3, PLAYERS = 40 };

struct player {
	struct ticket ticket; /* first, so that an admitted ticket names its player */
	int key, agent;
};

/* Lower comes first: the rule, worked out from nothing but the tickets. */
static int64_t rank(const struct player *players, const struct player *player)
{
	int64_t of_key = 0, of_agent = 0;

	for (const struct player *other = players; other < players + PLAYERS; other++) {
		bool counts = other->ticket.state == TICKET_ADMITTED && other->key == player->key;

		of_key += counts;
		of_agent += counts && other->agent == player->agent;
	}
	return (of_key << 48) + (of_agent << 32) + player->ticket.age;
}

static struct ticket *expected_next(struct player *players, int64_t limit)
{
	struct player *best = NULL;

	for (struct player *player = players; player < players + PLAYERS; player++) {
		limit -= player->ticket.state == TICKET_ADMITTED;
		if (player->ticket.state == TICKET_WAITING &&
		    (!best || rank(players, player) < rank(players, best)))
			best = player;
	}
	return best && limit > 0 ? &best->ticket : NULL;
}

static void move(struct fair_queue *queue, struct player *player, int number)
{
	if (player->ticket.state == TICKET_UNUSED) {
		player->key = unit_random(KEYS);
		player->agent = unit_random(AGENTS);
		fair_queue_join(queue, &player->ticket, player->key, player->agent,
				unit_random(1000) * PLAYERS + number);
	} else if (player->ticket.state == TICKET_WAITING && !unit_random(10)) {
		fair_queue_admit(queue, &player->ticket);
	} else {
		fair_queue_release(queue, &player->ticket);
	}
}

TEST(fair_queue, admits_whoever_holds_least_and_then_the_oldest)
{
	struct player players[PLAYERS] = { 0 };
	struct fair_queue queue;
	int admitted = 0;

	fair_queue_init(&queue);
	for (int round = 0; round < 20000; round++) {
		int number = unit_random(PLAYERS);

		if (round % 100 == 0)
			queue.limit = unit_random(12);
		move(&queue, &players[number], number);

		struct ticket *expected = expected_next(players, queue.limit);

		g_assert_true(fair_queue_admit_next(&queue) == expected);
		admitted += expected != NULL;
	}
	for (int number = 0; number < PLAYERS; number++)
		fair_queue_release(&queue, &players[number].ticket);
	g_assert_cmpint(admitted, >, 1000);
	g_assert_cmpint(queue.admitted, ==, 0);
	g_assert_cmpuint(g_hash_table_size(queue.accounts), ==, 0);
	fair_queue_clear(&queue);
}
