/*
 * auth.h - who may call.
 *
 * Once any API key exists, a request needs one. Until then the server admits only its own OS
 * user and root, on loopback, and no page that a browser loaded from somewhere else.
 */
#pragma once

#include "fcgi/request.h"

/* Sets req->project and req->key_pk. Call within a transaction. */
bool auth_admit(struct request *req, bool is_public, struct error *err);
