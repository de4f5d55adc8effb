/* cookie.h - a sign-in, as it travels in headers. */
#pragma once

#include "core/sign_in.h"
#include "fcgi/request.h"

/* A half that the request lacks is empty. */
struct sign_in cookie_read(const struct request *req);
/* Has the reply set the cookie, or with NULL remove it. */
void cookie_set(struct request *req, const struct sign_in *sign_in);
