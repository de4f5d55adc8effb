#include "jobs/ledger.h"

#include "base/emit.h"
#include "base/log.h"
#include "core/stack.h"

enum { CONNECTION_COUNT = 3 };

/* The last one used is used next: its cache and statements are warm. */
static GAsyncQueue *connections;
/* Never writes, so any number of threads can wait on it for the disk. */
static struct db *flusher;

void ledger_init(struct db *reader)
{
	flusher = reader;
	connections = g_async_queue_new();
	for (int i = 0; i < CONNECTION_COUNT; i++)
		g_async_queue_push(connections, stack_connect());
}

bool ledger_read(struct ledger *ledger, struct error *err)
{
	ledger->db = g_async_queue_pop(connections);
	return db_begin_read(ledger->db, err);
}

bool ledger_write_alone(struct ledger *ledger, struct error *err)
{
	ledger->db = g_async_queue_pop(connections);
	return db_begin_write(ledger->db, err);
}

bool ledger_write(struct ledger *ledger, int64_t thread_pk, int64_t run_pk, struct error *err)
{
	if (!ledger_write_alone(ledger, err) ||
	    !thread_open(ledger->db, thread_pk, &ledger->thread, err) ||
	    !run_load(ledger->db, run_pk, &ledger->run, err))
		return false;
	ledger->thread.api_key_pk = ledger->run.api_key_pk;
	return true;
}

static void log_end_of_run(const struct ledger *ledger)
{
	const struct run *run = &ledger->run;
	bool failed = run->state == RUN_FAILED || run->state == RUN_TIMED_OUT;
	g_autofree char *message = g_strdup_printf("Run ended: %s %s", run_kind_names[run->kind],
						   run_state_names[run->state]);
	struct log_line line = log_begin(failed ? LOG_LEVEL_WARN : LOG_LEVEL_INFO, message);

	emit_text(line.json, "run_id", run->id.text);
	emit_text(line.json, "session_id", ledger->thread.session_id.text);
	log_end(&line);
}

bool ledger_commit(struct ledger *ledger, struct error *err)
{
	bool ok = db_commit(ledger->db, err);

	ledger_clear(ledger);
	if (!ok)
		return false;
	thread_announce(&ledger->thread);
	if (run_has_ended(&ledger->run))
		log_end_of_run(ledger);
	return true;
}

void ledger_clear(struct ledger *ledger)
{
	if (!ledger->db)
		return;
	db_rollback(ledger->db);
	g_async_queue_push_front(connections, g_steal_pointer(&ledger->db));
}

void ledger_await_durable(void)
{
	db_await_durable(flusher);
}

bool ledger_empty_log(void)
{
	auto_ledger struct ledger ledger = { .db = g_async_queue_pop(connections) };

	return db_checkpoint(ledger.db);
}
