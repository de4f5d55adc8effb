#include "store/commit.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

static void init_mutex(pthread_mutex_t *mutex)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(mutex, &attributes);
	pthread_mutexattr_destroy(&attributes);
}

static void lock(pthread_mutex_t *mutex)
{
	int problem = pthread_mutex_lock(mutex);

	/* A dead holder leaves nothing to repair: SQLite drops what it had not committed. */
	if (problem == EOWNERDEAD)
		problem = pthread_mutex_consistent(mutex);
	if (problem)
		g_error("a shared lock is broken: %s", g_strerror(problem));
}

void commit_state_init(struct commit_state *state)
{
	/* The last run may have left commits that it never synced. */
	*state = (struct commit_state){ .committed = 1 };
	init_mutex(&state->write_lock);
	init_mutex(&state->publish_lock);
	init_mutex(&state->flush_lock);
}

void commit_lock_writer(struct commit_state *state)
{
	lock(&state->write_lock);
	state->writer_since_ms = clock_steady_ms();
	state->writer_pid = getpid();
}

void commit_unlock_writer(struct commit_state *state)
{
	state->writer_pid = 0;
	pthread_mutex_unlock(&state->write_lock);
}

/* Counted before it is visible, so that no reader sees a commit that the count omits. */
void commit_begin_publish(struct commit_state *state)
{
	lock(&state->publish_lock);
	state->committed++;
}

void commit_end_publish(struct commit_state *state)
{
	pthread_mutex_unlock(&state->publish_lock);
}

static void flush(struct commit_state *state, int wal_fd)
{
	lock(&state->publish_lock);
	uint64_t written = state->committed;
	pthread_mutex_unlock(&state->publish_lock);

	if (state->sync_failed || fdatasync(wal_fd)) {
		if (!atomic_exchange(&state->sync_failed, true))
			log_error("Cannot sync the database: %s.", g_strerror(errno));
		_exit(EXIT_FAILURE);
	}
	state->synced = written;
}

void commit_await_durable(struct commit_state *state, int wal_fd)
{
	uint64_t needed = state->committed;

	if (state->synced >= needed)
		return;
	lock(&state->flush_lock);
	if (state->synced < needed)
		flush(state, wal_fd);
	pthread_mutex_unlock(&state->flush_lock);
}
