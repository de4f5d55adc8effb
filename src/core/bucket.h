/* bucket.h - how to reach a bucket of an S3-compatible store. */
#pragma once

#include "base/error.h"

/* As it was written. The two halves of the key may be ${NAME}. */
struct bucket_spec {
	const char *endpoint, *region, *bucket, *prefix;
	const char *access_key_id, *secret_access_key;
	bool path_style;
};

struct bucket {
	char *url; /* an object's name is appended to it */
	char *region;
	char *access_key_id, *secret_access_key;
	bool is_local; /* on loopback */
};

/* Errors name the field of the spec. */
bool bucket_init(struct bucket *bucket, const struct bucket_spec *spec, struct error *err);
void bucket_clear(struct bucket *bucket);
#define auto_bucket __attribute__((cleanup(bucket_clear)))
