/* money.h - amounts as the official API writes them: whole US cents, in a string. */
#pragma once

#include "base/field.h"

#define NANO_USD_PER_CENT INT64_C(10000000)

extern const struct field money_fields[];

/* `amount` fits money_fields, and `field` is its path. It has to be above zero. */
bool money_read_cents(json_object *amount, const char *field, int64_t *out, struct error *err);
/* Rounded to the nearest cent. */
void money_write(GString *out, const char *key, int64_t nano_usd);
