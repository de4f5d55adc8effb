/*
 * turnstile.h - lets a burst of transfers to one server find their connections in turn.
 *
 * Once a server's HTTP/2 connections are full, curl opens a new one for every transfer that
 * starts before the first of those is ready. So one goes ahead, and the rest wait to share what it
 * opens. While new connections are not shared, as in HTTP/1.1, twice as many go in each round.
 * For one thread only.
 */
#pragma once

struct turnstile;

enum passage {
	PASSAGE_SHARED,	   /* it took a connection that there was */
	PASSAGE_CONNECTED, /* it opened one */
	PASSAGE_FAILED,	   /* so the others had better find out for themselves, all at once */
	PASSAGE_ABANDONED,
};

/* Queues a transfer at the turnstile of the server in `url`, which lasts until it leaves. */
struct turnstile *turnstile_join(const char *url, void *transfer);
/* Once for each transfer that joined, whether or not it was admitted. */
void turnstile_leave(struct turnstile *turnstile, void *transfer, enum passage passage);
/* A transfer that may start now, from any turnstile, or NULL. */
void *turnstile_admit(void);
