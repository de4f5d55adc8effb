/*
 * route.h - the API, as a table.
 *
 * From a route's row the dispatcher authorises, validates and opens the transaction. Its
 * handler is only the business rule: it may not wait for anything, and it writes req->reply.
 */
#pragma once

#include "fcgi/request.h"

enum access {
	ACCESS_READ,
	ACCESS_WRITE,  /* holds the write lock */
	ACCESS_PUBLIC, /* a read that needs no key */
};

typedef bool route_step(struct request *req, struct error *err);

/* Tables end with { 0 }. */
struct route {
	const char *method;
	const char *path; /* a {segment} matches any one; the first row that matches wins */
	route_step *handle;
	enum access access;
	bool in_session;      /* the first segment is a session, whose primary thread is opened */
	bool checks_own_body; /* the handler does, to report more than the first fault */
	const struct field *query;
	const struct field *body;
	const char *parts;     /* if the body is a form, the name of its files: see intake.h */
	size_t input_size;     /* of the struct that `body` fills, if it fills one */
	route_step *translate; /* rewrites other spellings before validation: see guide.h */
	route_step *prepare;   /* a write's slow work, before its transaction */
	const char *reply;     /* the name of its schema in conf/openapi; [Name] is a page */
	const char *stream;    /* the same, of the frames that it may answer with instead */
	const char *changes;   /* the resource that a write is announced as: see core/change.h */
	const char *summary;
};

extern const struct route about_routes[];
extern const struct route agent_check_routes[];
extern const struct route agent_routes[];
extern const struct route api_key_routes[];
extern const struct route change_routes[];
extern const struct route environment_routes[];
extern const struct route event_routes[];
extern const struct route file_routes[];
extern const struct route log_routes[];
extern const struct route memory_routes[];
extern const struct route memory_store_routes[];
extern const struct route metrics_routes[];
extern const struct route openapi_routes[];
extern const struct route preset_routes[];
extern const struct route provider_routes[];
extern const struct route resource_routes[];
extern const struct route run_routes[];
extern const struct route runner_routes[];
extern const struct route runtime_routes[];
extern const struct route search_routes[];
extern const struct route session_routes[];
extern const struct route settings_routes[];
extern const struct route sign_in_routes[];
extern const struct route skill_routes[];
extern const struct route snapshot_routes[];
extern const struct route spending_routes[];
extern const struct route storage_routes[];
extern const struct route template_routes[];
extern const struct route thread_routes[];
extern const struct route upkeep_routes[];
extern const struct route worker_key_routes[];

/* Every route in turn, and NULL past the last. */
const struct route *route_at(size_t index);
/* Fills req->route, its index and req->params. */
bool route_find(struct request *req, struct error *err);
