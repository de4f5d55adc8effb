#include "jobs/toolserver/capture.h"

#include <string.h>

#include "jobs/toolserver/call.h"

enum { MAX_KEPT_BYTES = 4 << 20, MAX_SHOWN_CHARACTERS = 30000, MAX_SPILLS = 16, ESCAPE = 0x1b };

void capture_add(struct capture *capture, const char *bytes, size_t size)
{
	size_t room = capture->total < MAX_KEPT_BYTES ? MAX_KEPT_BYTES - capture->total : 0;

	if (!capture->stream)
		capture->stream = must(open_memstream(&capture->bytes, &capture->size));
	fwrite(bytes, 1, size < room ? size : room, capture->stream);
	capture->total += size;
}

void capture_clear(struct capture *capture)
{
	drop_file(&capture->stream);
	free(capture->bytes);
	*capture = (struct capture){ 0 };
}

/* The length of the control that starts `text`, or 0. Colours are "ESC [ parameters letter". */
static size_t control_length(const char *text, size_t size)
{
	unsigned char c = text[0];
	size_t length = 2;

	if (c != ESCAPE || size < 2 || text[1] != '[')
		return (c < ' ' && c != '\n' && c != '\t' && c != '\0') || c == 0x7f;
	while (length < size && text[length] >= ' ' && text[length] < '@')
		length++;
	return length + (length < size && text[length] >= '@');
}

/* Returns false if it ran out of `budget`, which counts characters. */
static bool show(const struct capture *capture, size_t *budget, FILE *out)
{
	size_t continuations = 0;

	for (size_t at = 0; at < capture->size;) {
		size_t skip = control_length(capture->bytes + at, capture->size - at);
		char c = capture->bytes[at];

		at += skip ?: 1;
		if (skip)
			continue;
		/* Binary output can be continuation bytes without end. */
		continuations = (c & 0xc0) == 0x80 ? (continuations + 1) % 4 : 0;
		if (!continuations && !(*budget)--)
			return false;
		fputc_unlocked(c, out);
	}
	return true;
}

/* The names come round again, so that a long session cannot fill /tmp. */
static void spill(const struct capture *first, const struct capture *second, FILE *out)
{
	static unsigned count;
	char path[sizeof("/tmp/output-4294967295.txt")];
	size_t kept = first->size + second->size, total = first->total + second->total;

	snprintf(path, sizeof(path), "/tmp/output-%u.txt", count++ % MAX_SPILLS + 1);
	remove(path);

	auto_file FILE *file = fopen(path, "wxe");

	fprintf(out, "\n[The output is cut here. It is %zu bytes long", total);
	if (file && fwrite(first->bytes ?: "", 1, first->size, file) == first->size &&
	    fwrite(second->bytes ?: "", 1, second->size, file) == second->size && !fflush(file))
		fprintf(out, "; %s holds %s of it", path, kept == total ? "all" : "the start");
	fputs(".]", out);
}

void capture_report(struct capture *first, struct capture *second, FILE *out)
{
	size_t budget = MAX_SHOWN_CHARACTERS;

	if (first->stream)
		fflush(first->stream);
	if (second->stream)
		fflush(second->stream);

	bool whole = show(first, &budget, out);

	if (whole && first->size && second->size && first->bytes[first->size - 1] != '\n')
		fputc('\n', out);
	if (!whole || !show(second, &budget, out) || first->size < first->total ||
	    second->size < second->total)
		spill(first, second, out);
}
