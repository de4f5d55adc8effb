/*
 * field.h - input described once, as tables.
 *
 * A table validates a JSON object to any depth, fills a struct from its top level, and prints
 * itself as a JSON Schema (schema.h). Unknown members are refused, and null means absent.
 */
#pragma once

#include <stddef.h>

#include "base/json.h"

/* Bits, so that a field held as a json_object can accept several. */
enum field_type {
	FIELD_TEXT = 1 << 0,
	FIELD_INTEGER = 1 << 1,
	FIELD_BOOL = 1 << 2,
	FIELD_OBJECT = 1 << 3,
	FIELD_ARRAY = 1 << 4,
	FIELD_NUMBER = 1 << 5,
	FIELD_ANY = 1 << 6,
};

/* What the struct holds for a field. */
enum field_slot { SLOT_NONE, SLOT_TEXT, SLOT_INTEGER, SLOT_BOOL, SLOT_JSON };

/* One shape of an object whose "type" member tells which. Lists end with { 0 }. */
struct variant {
	const char *type;
	const struct field *members; /* those besides "type" */
	const char *unsupported;     /* if set, the reason this variant is refused */
};

/* Tables end with { 0 }. */
struct field {
	const char *name;
	const char *doc;
	size_t offset;
	enum field_slot slot;
	unsigned types; /* bits of enum field_type; implied by any slot but SLOT_JSON */
	bool required;
	bool binary;	  /* text that may hold NUL; needs a slot that carries a length */
	int64_t min, max; /* a value, a number of characters or of items; a max of 0 is none */
	const char *const *choices;
	const struct field *members;	/* of an object with fixed keys */
	const struct variant *variants; /* of a tagged object */
	const struct field *items;	/* of an array, or the values of a map */
	const char *unsupported;	/* if set, the reason anything but [] is refused */
	const char *code;		/* error code for a fault in this field */
	const char *unknown_code;	/* error code for an unknown key among its members */
};

#define FIELD_SLOT(x)                                                                              \
	_Generic(x, const char *: SLOT_TEXT, int64_t: SLOT_INTEGER, bool: SLOT_BOOL,               \
		 json_object *: SLOT_JSON)
/* A field that fills member `m` of struct `S`, whose C type picks the JSON type. */
#define FIELD(S, m)                                                                                \
	.name = #m, .offset = offsetof(struct S, m), .slot = FIELD_SLOT(((struct S *)0)->m)
/* A field that is only validated. */
#define MEMBER(key, field_types) .name = (key), .types = (field_types)
/* clang-format off */
#define CHOICES(...) .choices = (const char *const[]){ __VA_ARGS__, NULL }
#define ITEMS(...) .items = &(const struct field){ __VA_ARGS__ }
/* clang-format on */

/*
 * Validates `object` and fills `out`, which may be NULL for a table without slots. What is
 * filled borrows from the object; members that are absent are left alone.
 */
bool field_decode(const struct field *table, json_object *object, void *out, struct error *err);

const struct field *field_find(const struct field *table, const char *name);
unsigned field_types(const struct field *field);
