/* capture.h - what a command prints, kept within bounds and made fit for a model to read. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct capture {
	FILE *stream; /* NULL until there is output */
	char *bytes;
	size_t size;
	size_t total; /* with what was not kept */
};

void capture_add(struct capture *capture, const char *bytes, size_t size);
void capture_clear(struct capture *capture);
/*
 * Writes one and then the other, without terminal controls. What does not fit is left out, with
 * a note that names a file that holds it.
 */
void capture_report(struct capture *first, struct capture *second, FILE *out);
