/* request.h - one API request, as its handler sees it. */
#pragma once

#include "core/notice.h"
#include "core/thread.h"
#include "fcgi/intake.h"
#include "fcgi/multipart.h"

enum { REQUEST_MAX_PARAMS = 2 };

struct request {
	struct id id;
	char **variables; /* what conf/nginx-params.conf passes on, as NAME=value */
	GString *raw_body;
	const struct intake *intake; /* NULL in the pool */
	struct db *db;		     /* inside the route's transaction */

	const struct route *route; /* NULL if none matches */
	size_t route_index;	   /* for route_at(), or SIZE_MAX */
	int64_t project;
	int64_t key_pk; /* 0 on a server without keys */
	bool is_by_cookie;
	char *params[REQUEST_MAX_PARAMS]; /* the path's {segments}, in order */
	json_object *query;		  /* validated, as is the body */
	json_object *body;
	GPtrArray *parts;     /* the files of a form, as struct form_part: at least one */
	void *input;	      /* the struct that the route's body table fills */
	GPtrArray *prepared;  /* what the route's prepare step made */
	struct thread thread; /* for a route within a session: its primary thread */

	int status;	    /* of HTTP: 200, unless the handler sets another or fails */
	GString *reply;	    /* written by the handler */
	int reply_fd;	    /* or a file that is sent instead: see download.h */
	char *content_type; /* NULL for JSON */
	char *headers; /* more of them, each ending in CRLF, or NULL. No such reply is replayed */
	bool streams;  /* instead, the relay takes the connection over with `grant` */
	struct stream_grant grant;
	GString *errand;       /* or the runner answers this, through the relay */
	GString *beside_error; /* an object whose members a failure's body also gets */
	GString *within_error; /* and one for its member "error" */
	bool keys_changed, limits_changed, logged_change; /* who has to be told */

	/* See form.h. */
	int body_fd;
	GArray *form;

	/* See replay.h. */
	char *sha256;
	bool replayed;
	const char *secret_member; /* of the reply, which must not be stored */
};

/* NULL if the client sent nothing for it. */
const char *request_variable(const struct request *req, const char *name);
/* The cursor that a stream is to resume from, or NULL. */
const char *request_last_event_id(const struct request *req);
/* Has the relay answer, from the session that the route is within. */
void request_stream(struct request *req, const struct stream_grant *grant);
/* Has the runner answer. Returns the errand as an open object, for the caller to finish. */
GString *request_begin_errand(struct request *req, const char *task);
/* These return an open object, for the caller to finish before it fails. */
GString *request_begin_beside_error(struct request *req);
GString *request_begin_within_error(struct request *req);
/* The usual reply to a DELETE, as an open object. */
void request_begin_deleted(struct request *req, const char *type);
void request_clear(struct request *req);
