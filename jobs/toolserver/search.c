#include "jobs/toolserver/search.h"

#define PCRE2_CODE_UNIT_WIDTH 8

#include <ctype.h>
#include <fts.h>
#include <pcre2.h>
#include <string.h>
#include <sys/stat.h>

enum {
	MAX_GLOB_MATCHES = 200,
	MAX_GREP_BYTES = 100 << 10,
	MAX_SHOWN_LINE_BYTES = 2000,
	BINARY_SNIFF_BYTES = 4096,
};

/* A regular expression, and a walk through the files below a root. */
struct search {
	pcre2_code *regex;
	pcre2_match_data *match;
	char *root;
	FTS *walk;
};

static void search_clear(struct search *search)
{
	pcre2_match_data_free(search->match);
	pcre2_code_free(search->regex);
	free(search->root);
	if (search->walk)
		fts_close(search->walk);
}
#define auto_search __attribute__((cleanup(search_clear)))

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool search_start(struct search *search, const char *regex, const char *path, FILE *out)
{
	PCRE2_UCHAR reason[128];
	PCRE2_SIZE offset;
	int problem;

	search->regex = pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED,
				      PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &problem, &offset, NULL);
	if (!search->regex) {
		pcre2_get_error_message(problem, reason, sizeof(reason));
		return complain(out, "The pattern is not valid: %s.", reason);
	}
	pcre2_jit_compile(search->regex, PCRE2_JIT_COMPLETE);
	search->match = must(pcre2_match_data_create(1, NULL));
	search->root = realpath(*path ? path : ".", NULL);
	if (!search->root)
		return complain(out, "%s: %m", path);
	search->walk = must(
		fts_open((char *[]){ search->root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, by_name));
	return true;
}

static int search_match(const struct search *search, const char *text, size_t size,
			uint32_t options)
{
	int result =
		pcre2_match(search->regex, (PCRE2_SPTR)text, size, 0, options, search->match, NULL);

	if (result != PCRE2_ERROR_JIT_STACKLIMIT)
		return result;
	return pcre2_match(search->regex, (PCRE2_SPTR)text, size, 0, options | PCRE2_NO_JIT,
			   search->match, NULL);
}

/* The next file, or directory that is about to be entered. */
static FTSENT *search_next(const struct search *search)
{
	FTSENT *entry;

	while ((entry = fts_read(search->walk))) {
		bool below_root = entry->fts_info == FTS_D && entry->fts_level > 0;

		if (below_root &&
		    (!strcmp(entry->fts_name, ".git") || !strcmp(entry->fts_name, "node_modules")))
			fts_set(search->walk, entry, FTS_SKIP);
		else if (below_root || entry->fts_info == FTS_F)
			break;
	}
	return entry;
}

/* Copies a [set], which means the same in both notations but for how it is negated. */
static const char *translate_set(const char *glob, FILE *regex)
{
	bool negated = glob[1] == '!' || glob[1] == '^';
	const char *members = glob + 1 + negated;
	const char *close = *members ? strchr(members + 1, ']') : NULL;

	if (!close) {
		fputs("\\[", regex);
		return glob;
	}
	fprintf(regex, "(?!/)[%s%.*s]", negated ? "^" : "", (int)(close - members), members);
	return close;
}

static char *glob_to_regex(const char *glob)
{
	char *text = NULL;
	size_t size;
	FILE *regex = must(open_memstream(&text, &size));
	int braces = 0;

	fputs("(?s)\\A", regex);
	for (const char *at = glob; *at; at++) {
		bool starts_name = at == glob || at[-1] == '/';

		/* A wildcard never matches the dot that hides a name. */
		if (starts_name && strchr("*?[", *at) && strncmp(at, "**/", 3) != 0)
			fputs("(?!\\.)", regex);
		if (starts_name && !strncmp(at, "**", 2) && (!at[2] || at[2] == '/')) {
			fputs(at[2] ? "(?:[^./][^/]*+/)*" : "(?:[^./][^/]*+/)*[^./][^/]*", regex);
			at += at[2] ? 2 : 1;
		} else if (*at == '*' || *at == '?') {
			fputs(*at == '*' ? "[^/]*" : "[^/]", regex);
		} else if (*at == '[') {
			at = translate_set(at, regex);
		} else if (*at == '{') {
			fputs("(?:", regex);
			braces++;
		} else if (braces && (*at == ',' || *at == '}')) {
			fputc(*at == ',' ? '|' : ')', regex);
			braces -= *at == '}';
		} else {
			at += *at == '\\' && at[1];
			fprintf(regex, ispunct((unsigned char)*at) ? "\\%c" : "%c", *at);
		}
	}
	fputs("\\z", regex);
	fclose(regex);
	return text;
}

/* The newest files, newest first. */
struct ranking {
	struct {
		char *path;
		int64_t modified_ns;
	} files[MAX_GLOB_MATCHES + 1];
	size_t count, total;
};

static void rank(struct ranking *ranking, const FTSENT *entry)
{
	const struct timespec *time = &entry->fts_statp->st_mtim;
	int64_t modified_ns = time->tv_sec % (INT64_MAX / 1000000000) * 1000000000 + time->tv_nsec;
	size_t at = ranking->count;

	for (; at && ranking->files[at - 1].modified_ns < modified_ns; at--)
		ranking->files[at] = ranking->files[at - 1];
	ranking->files[at].path = must(strdup(entry->fts_path));
	ranking->files[at].modified_ns = modified_ns;
	ranking->total++;
	if (ranking->count < MAX_GLOB_MATCHES)
		ranking->count++;
	else
		free(ranking->files[MAX_GLOB_MATCHES].path);
}

/* Whether the pattern could match something below the directory `relative`. */
static bool may_hold_match(const struct search *search, const char *relative)
{
	size_t size = strlen(relative);
	auto_free char *prefix = must(malloc(size + sizeof("/")));

	stpcpy(stpcpy(prefix, relative), "/");
	return search_match(search, prefix, size + 1, PCRE2_PARTIAL_HARD) != PCRE2_ERROR_NOMATCH;
}

enum outcome tool_glob(const struct call *call, FILE *out)
{
	static struct ranking ranking;
	const char *pattern = call_text(call, "pattern");
	auto_search struct search search = { 0 };

	if (*pattern == '/' || !strncmp(pattern, "../", 3) || strstr(pattern, "/../"))
		return complain(out,
				"The pattern must stay below `path`: give the directory there.");
	while (!strncmp(pattern, "./", 2))
		pattern += 2;

	auto_free char *regex = glob_to_regex(pattern);

	if (!search_start(&search, regex, call_text(call, "path"), out))
		return OUTCOME_FAILURE;
	for (FTSENT *entry; (entry = search_next(&search));) {
		const char *relative = entry->fts_path + strlen(search.root);

		relative += *relative == '/';
		if (entry->fts_info == FTS_D && !may_hold_match(&search, relative))
			fts_set(search.walk, entry, FTS_SKIP);
		if (entry->fts_info == FTS_F &&
		    search_match(&search, relative, strlen(relative), 0) >= 0)
			rank(&ranking, entry);
	}
	for (size_t i = 0; i < ranking.count; i++)
		fprintf(out, "%s%s", i ? "\n" : "", ranking.files[i].path);
	if (ranking.total > ranking.count)
		fprintf(out, "\n[These are the newest %zu of %zu.]", ranking.count, ranking.total);
	if (!ranking.total)
		fputs("no matches", out);
	return OUTCOME_TEXT;
}

static bool is_binary(FILE *file)
{
	char start[BINARY_SNIFF_BYTES];
	size_t size = fread(start, 1, sizeof(start), file);

	rewind(file);
	return memchr(start, '\0', size);
}

static void grep_file(const struct search *search, const char *path, size_t *written, FILE *out)
{
	auto_file FILE *file = fopen(path, "r");
	auto_free char *line = NULL;
	size_t capacity = 0;
	ssize_t size;

	if (!file || is_binary(file))
		return;
	for (long number = 1;
	     *written < MAX_GREP_BYTES && (size = getline(&line, &capacity, file)) > 0; number++) {
		size -= line[size - 1] == '\n';
		size -= size && line[size - 1] == '\r';

		int result = search_match(search, line, size, 0);
		bool cut = size > MAX_SHOWN_LINE_BYTES;

		if (result == PCRE2_ERROR_NOMATCH)
			continue;
		*written += fprintf(out, "%s%s:%ld:", *written ? "\n" : "", path, number);
		if (result < 0)
			*written +=
				fprintf(out, "[The pattern is too costly to try on this line.]");
		else
			*written += fprintf(out, "%.*s%s", cut ? MAX_SHOWN_LINE_BYTES : (int)size,
					    line, cut ? " [cut]" : "");
	}
}

enum outcome tool_grep(const struct call *call, FILE *out)
{
	auto_search struct search search = { 0 };
	size_t written = 0;

	if (!search_start(&search, call_text(call, "pattern"), call_text(call, "path"), out))
		return OUTCOME_FAILURE;
	for (FTSENT *entry; written < MAX_GREP_BYTES && (entry = search_next(&search));) {
		if (entry->fts_info == FTS_F)
			grep_file(&search, entry->fts_path, &written, out);
	}
	if (written >= MAX_GREP_BYTES)
		fputs("\n[The matches are cut here. Narrow the pattern or the path.]", out);
	if (!written)
		fputs("no matches", out);
	return OUTCOME_TEXT;
}
