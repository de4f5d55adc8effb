/* form.h - the body of a route that takes uploads. */
#pragma once

#include "fcgi/route.h"

/* Puts the form's files in req->parts, and its text fields in req->body. */
bool form_read(struct request *req, struct error *err);
/* Stands in req->raw_body for the form, whose own bytes differ each time that it is sent. */
bool form_fingerprint(struct request *req, struct error *err);
