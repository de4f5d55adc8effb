/* format.h - values of the API as a person reads them. The caller owns each result. */
#pragma once

#include "base/json.h"

typedef char *formatter(json_object *value);

/* Text as it is, yes or no, a list with commas, an object as JSON, and null as nothing. */
formatter format_plain;
/* An RFC 3339 time, as "5m ago". */
formatter format_age;
/* Milliseconds, as "1.5s". */
formatter format_duration;
/* Billionths of a dollar, as "$0.0150". */
formatter format_nano_usd;
/* Whole cents, as "$25.00". */
formatter format_cents;
/* Bytes, as "1.2 MB". */
formatter format_size;
