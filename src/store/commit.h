/*
 * commit.h - what every process of a workspace shares in order to write safely.
 *
 * Writers queue on one lock, commit without syncing, and sync after releasing it, so that
 * concurrent commits share a flush. A commit is therefore visible before it is durable: whoever
 * is about to act on what it read or wrote calls commit_await_durable() first. Every lock here
 * survives the death of its holder.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Lives in shared memory. */
struct commit_state {
	pthread_mutex_t write_lock;   /* held for a whole write transaction or checkpoint */
	pthread_mutex_t publish_lock; /* held while a counted commit is being written */
	pthread_mutex_t flush_lock;
	_Atomic uint64_t committed;
	_Atomic uint64_t synced;
	atomic_bool sync_failed; /* the whole stack must restart and recover */
	int wal_frames;		 /* after the last commit; guarded by write_lock */

	/* For the supervisor, which kills a writer that is stuck. */
	atomic_int writer_pid;
	_Atomic int64_t writer_since_ms;
};

void commit_state_init(struct commit_state *state);

void commit_lock_writer(struct commit_state *state);
void commit_unlock_writer(struct commit_state *state);
/* The writer brackets its COMMIT with these. */
void commit_begin_publish(struct commit_state *state);
void commit_end_publish(struct commit_state *state);

/*
 * Blocks until every commit that could be seen before the call is on disk. A failed sync cannot
 * be retried, because the kernel forgets which pages it lost: the process exits.
 */
void commit_await_durable(struct commit_state *state, int wal_fd);
