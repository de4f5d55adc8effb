/*
 * notice.h - messages to the relay and the runner.
 *
 * Most are hints: the database is the truth and both also poll it, so a lost one costs only
 * time. Send a hint after the commit that it is about. Any thread may send.
 */
#pragma once

#include "base/error.h"
#include "base/id.h"

enum { NOTICE_MAX_TEXT_BYTES = 16384, NOTICE_MAX_ERRAND_BYTES = 128 << 10 };

enum stream_kind {
	STREAM_EVENTS,	/* stays open */
	STREAM_TURN,	/* text as agent.message_chunk; ends when the session is idle */
	STREAM_SETTLED, /* no events: one JSON reply, the session, once `run_pk` has finished */
};

enum preview { PREVIEW_MESSAGE = 1 << 0, PREVIEW_THINKING = 1 << 1, PREVIEW_OUTPUT = 1 << 2 };

/* A log is named by its session's key. This is the name of a project's log of changes. */
#define NOTICE_LOG_OF_CHANGES(project) (-(project))

/* What a client that is handed to the relay may read. */
struct stream_grant {
	int64_t log;
	enum stream_kind kind;
	unsigned previews;	 /* bits of enum preview */
	int64_t cursor;		 /* the last seq that the client does not need */
	int64_t live_from;	 /* the last seq when it connected; older replies get no preview */
	int64_t joined_span_seq; /* of a request before the cursor, whose reply it is shown too; or
				    0 */
	bool log_is_final;	 /* the session is archived: end once the client has it all */
	int64_t key_pk;		 /* 0 on a server without keys */
	int64_t run_pk;
	struct id request_id;
};

/* A piece of a reply that is still being written, or of a command's output. It is never stored. */
struct live_piece {
	enum preview kind;
	int64_t after_seq;  /* the last event when it began: for a reply, its span's start */
	struct id event_id; /* that the finished reply will have, or of the command's call */
	size_t offset;	    /* of this text within the whole */
};

/*
 * An errand is a request that needs a provider's answer. The pool sends it to the runner as JSON,
 * with one end of a pipe, and the connection to the relay, with the other. It may hold a key that
 * is only being tried, so it is never stored.
 */
struct errand_grant {
	struct id request_id;
	bool official; /* names of errors */
	bool repeats;  /* the request, once the errand is done, instead of answering it */
};

/* What comes first on the pipe. If `ok`, the reply follows. */
struct errand_outcome {
	bool ok;
	struct error error; /* whose pointers mean nothing in another process */
};

struct relay_notice {
	enum {
		NOTICE_APPENDED,
		NOTICE_KEYS_CHANGED,
		NOTICE_STREAM,
		NOTICE_LIVE,
		NOTICE_ERRAND
	} type;
	int64_t log;
	union {
		struct stream_grant grant; /* comes with the connection's descriptor */
		struct errand_grant
			errand;		/* with that, and then the pipe that its answer comes on */
		struct live_piece live; /* is followed by its text */
	};
};

/* One that comes with a descriptor is an errand, and is followed by its JSON. */
struct runner_notice {
	int64_t thread_pk;	     /* has a run to execute; 0 if the limits have changed */
	int64_t interrupted_run_pk;  /* or 0 */
	int64_t snapshot_session_pk; /* in place of those: it has a snapshot pending */
};

void notice_appended(int64_t session_pk);
void notice_changed(int64_t project);
void notice_keys_changed(void);
void notice_limits_changed(void);
void notice_runner(int64_t thread_pk, int64_t interrupted_run_pk);
void notice_snapshot_due(int64_t session_pk);
/* Never blocks. False means that the relay is behind: send the same piece again later. */
bool notice_live(int64_t session_pk, const struct live_piece *live, const char *text, size_t size);
/* Gives the relay a copy of a FastCGI connection. Waits a few seconds at most. */
bool notice_stream(const struct stream_grant *grant, int fd, struct error *err);
bool notice_errand(const struct errand_grant *grant, const GString *errand, int fd,
		   struct error *err);
