#include "jobs/toolserver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/media.h"

enum { MAX_READ_BYTES = 110000, MAX_EDIT_BYTES = 32 << 20 };

/* Anything else could block for ever, or never end. */
static FILE *open_regular(const char *path, struct stat *status, FILE *out)
{
	auto_fd int fd = open(path, O_RDONLY | O_NONBLOCK);

	if (fd < 0 || fstat(fd, status))
		fprintf(out, "%s: %m", path);
	else if (!S_ISREG(status->st_mode))
		fprintf(out, "%s is %s.", path,
			S_ISDIR(status->st_mode) ? "a directory" : "not a regular file");
	else
		return must(fdopen(take_fd(&fd), "r"));
	return NULL;
}

/* Both its name and its first bytes have to say so. */
static const char *media_type_of_file(const char *path, FILE *file)
{
	static const char *const extensions[] = {
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"
	};
	const char *dot = strrchr(path, '.') ?: "";
	char start[MEDIA_MAGIC_BYTES];

	for (size_t i = 0; i < sizeof(extensions) / sizeof(*extensions); i++) {
		if (!strcasecmp(dot, extensions[i]) &&
		    pread(fileno(file), start, sizeof(start), 0) == sizeof(start))
			return media_type_of(start, sizeof(start));
	}
	return NULL;
}

static enum outcome read_media(FILE *file, size_t size, const char *type, FILE *out)
{
	if (size > media_max_bytes(type))
		return complain(
			out, "A file of type %s may have %zu bytes, and this has %zu. Shrink it.",
			type, media_max_bytes(type), size);

	auto_free char *bytes = must(malloc(size));

	fwrite(bytes, 1, fread(bytes, 1, size, file), out);
	return OUTCOME_MEDIA;
}

enum outcome tool_read(const struct call *call, FILE *out)
{
	static char text[MAX_READ_BYTES];
	const char *path = call_text(call, "file_path");
	char *rest;
	long first = strtol(call_text(call, "view_range"), &rest, 10);
	long last = strtol(rest, NULL, 10);
	struct stat status;
	auto_file FILE *file = open_regular(path, &status, out);
	size_t size = 0;
	long line = 1;

	if (!file)
		return OUTCOME_FAILURE;

	const char *media_type = media_type_of_file(path, file);

	if (media_type && first)
		return complain(out, "An image or a PDF takes no view_range.");
	if (media_type)
		return read_media(file, status.st_size, media_type, out);
	if (last > 0 && last < first)
		return complain(out, "view_range ends before it starts.");
	for (int c; (last <= 0 || line <= last) && (c = getc_unlocked(file)) != EOF;
	     line += c == '\n') {
		if (line < first)
			continue;
		if (size == sizeof(text))
			return complain(out,
					"That is more than %d bytes of %s. Read fewer lines with "
					"view_range, or use bash.",
					MAX_READ_BYTES, path);
		text[size++] = (char)c;
	}
	if (ferror(file))
		return complain(out, "%s: %m", path);
	if (!size && first > 1)
		return complain(out, "%s ends before line %ld.", path, first);
	fwrite(text, 1, size, out);
	return OUTCOME_TEXT;
}

void make_parents(const char *path)
{
	auto_free char *prefix = must(strdup(path));

	for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(prefix, ACCESSPERMS);
		*slash = '/';
	}
}

/* Replaces the file in one step, so that a full disk or an interrupt cannot leave half of it. */
static bool save(const char *path, const char *bytes, size_t size)
{
	auto_free char *resolved = realpath(path, NULL);
	const char *target = resolved ?: path;
	const char *name = basename(target);
	struct stat status = { .st_mode = S_IFREG | S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH };
	auto_free char *scratch = NULL;

	if (resolved && (stat(resolved, &status) || access(resolved, W_OK)))
		return false;
	if (!S_ISREG(status.st_mode)) {
		errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
		return false;
	}
	if (asprintf(&scratch, "%.*s.saving-XXXXXX", (int)(name - target), target) < 0)
		abort();

	int fd = mkstemp(scratch);

	if (fd < 0)
		return false;

	auto_file FILE *file = must(fdopen(fd, "w"));

	if (fwrite(bytes, 1, size, file) == size && !fflush(file) && !fchmod(fd, status.st_mode) &&
	    !rename(scratch, target))
		return true;

	int cause = errno;

	unlink(scratch);
	errno = cause;
	return false;
}

enum outcome tool_write(const struct call *call, FILE *out)
{
	const char *path = call_text(call, "file_path");
	struct bytes content = call_bytes(call, "content");

	make_parents(path);
	if (!save(path, content.data, content.size))
		return complain(out, "%s: %m", path);
	fprintf(out, "wrote %zu bytes to %s", content.size, path);
	return OUTCOME_TEXT;
}

/*
 * Models write "\n" whatever the file has, so "\n" in `old` also matches "\r\n". Returns the
 * end of the match that starts at `at`, or NULL.
 */
static const char *match_at(const char *at, const char *end, struct bytes old)
{
	for (size_t i = 0; i < old.size; i++, at++) {
		if (old.data[i] == '\n' && end - at >= 2 && at[0] == '\r' && at[1] == '\n')
			at++;
		if (at == end || *at != old.data[i])
			return NULL;
	}
	return at;
}

/*
 * Whether the first line that ends at or after `at`, or else the one before, ends in CRLF.
 * The last two keep the answer from call to call, so that a long line is searched once.
 */
static bool uses_crlf(struct bytes file, const char *at, const char **line_end, bool *crlf)
{
	const char *end = file.data + file.size;

	if (*line_end && at <= *line_end)
		return *crlf;
	*line_end = memchr(at, '\n', end - at) ?: end;

	const char *newline =
		*line_end < end ? *line_end : memrchr(file.data, '\n', at - file.data);

	*crlf = newline && newline > file.data && newline[-1] == '\r';
	return *crlf;
}

static void write_replacement(struct bytes new, bool crlf, FILE *out)
{
	for (size_t i = 0; i < new.size; i++) {
		if (crlf && new.data[i] == '\n' && (!i || new.data[i - 1] != '\r'))
			fputc_unlocked('\r', out);
		fputc_unlocked(new.data[i], out);
	}
}

/* Returns how many it replaced. */
static size_t replace_all(struct bytes file, struct bytes old, struct bytes new, FILE *out)
{
	const char *end = file.data + file.size;
	/* Line endings are left as given when they are what the edit is about. */
	bool adapts = memchr(new.data, '\n', new.size) && !memchr(old.data, '\r', old.size);
	const char *line_end = NULL;
	bool crlf = false;
	size_t count = 0;

	for (const char *at = file.data; at < end;) {
		const char *after = match_at(at, end, old);

		if (after)
			write_replacement(new, adapts && uses_crlf(file, at, &line_end, &crlf),
					  out);
		else
			fputc_unlocked(*at, out);
		count += after != NULL;
		at = after ?: at + 1;
	}
	return count;
}

enum outcome tool_edit(const struct call *call, FILE *out)
{
	const char *path = call_text(call, "file_path");
	struct bytes old = call_bytes(call, "old_string"), new = call_bytes(call, "new_string");
	struct stat status;
	auto_file FILE *file = open_regular(path, &status, out);

	if (!file)
		return OUTCOME_FAILURE;
	if (!old.size || !new.data)
		return complain(out, "old_string cannot be empty.");
	if (status.st_size > MAX_EDIT_BYTES)
		return complain(out, "%s is larger than %d MiB. Edit it with bash.", path,
				MAX_EDIT_BYTES >> 20);

	auto_free char *before = must(malloc(status.st_size + 1));
	struct bytes contents = { before, fread(before, 1, status.st_size, file) };
	auto_free char *after = NULL;
	size_t after_size;

	if (ferror(file))
		return complain(out, "%s: %m", path);

	FILE *edited = must(open_memstream(&after, &after_size));
	size_t count = replace_all(contents, old, new, edited);
	bool complete = !ferror(edited);

	if (fclose(edited) || !complete)
		return complain(out, "The edited file would not fit in memory.");
	if (!count)
		return complain(out, "old_string was not found in %s.", path);
	if (count > 1 && !call_flag(call, "replace_all"))
		return complain(
			out,
			"old_string appears %zu times in %s. Include more of the text around "
			"it, or set replace_all.",
			count, path);
	if (!save(path, after, after_size))
		return complain(out, "%s: %m", path);
	fprintf(out, "edited %s (%zu replacement(s))", path, count);
	return OUTCOME_TEXT;
}
