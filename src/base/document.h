/*
 * document.h - a YAML or JSON file that a person wrote, as a JSON tree that remembers its lines.
 *
 * YAML aliases and `<<` merges are expanded, and plain scalars are typed by the 1.2 core schema.
 */
#pragma once

#include "base/json.h"

enum { DOCUMENT_MAX_BYTES = 4 << 20 };

struct document {
	json_object *root;    /* always an object; an empty file gives an empty one */
	GHashTable *lines;    /* path such as "tools.0.type" -> line number */
	GHashTable *anchored; /* the top-level keys under which an anchor is defined that an alias
				 uses */
};

/* Reads JSON if the name ends in .json, else YAML. Errors give the line but not the file. */
bool document_load(struct document *doc, const char *path, struct error *err);
bool document_parse_yaml(struct document *doc, const char *text, size_t size, struct error *err);
void document_clear(struct document *doc);
#define auto_document __attribute__((cleanup(document_clear)))

/* Puts the line of the field at fault, or of its nearest parent, in front of err's message. */
void document_locate(const struct document *doc, struct error *err);
