#include "core/builtin.h"

#include <string.h>

#define FILE_PATH_FIELD                                                                            \
	MEMBER("file_path", FIELD_TEXT), .required = true, .min = 1,                               \
					 .doc = "Absolute, or relative to /workspace."
#define DIRECTORY_FIELD MEMBER("path", FIELD_TEXT), .doc = "Where to look. Defaults to /workspace."

static const struct field bash_input[] = {
	{ MEMBER("command", FIELD_TEXT) },
	{ MEMBER("restart", FIELD_BOOL), .doc = "Start a new shell first, ending all jobs." },
	{ MEMBER("timeout_ms", FIELD_INTEGER),
	  .doc = "By default, the most that the server allows." },
	{ 0 },
};

static const struct field read_input[] = {
	{ FILE_PATH_FIELD },
	{ MEMBER("view_range", FIELD_ARRAY), .min = 2, .max = 2,
	  ITEMS(.types = FIELD_INTEGER, .min = INT32_MIN),
	  .doc = "The first and last line, counted from 1. A last line of -1 means the end." },
	{ 0 },
};

static const struct field write_input[] = {
	{ FILE_PATH_FIELD },
	{ MEMBER("content", FIELD_TEXT), .required = true, .binary = true },
	{ 0 },
};

static const struct field edit_input[] = {
	{ FILE_PATH_FIELD },
	{ MEMBER("old_string", FIELD_TEXT), .required = true, .binary = true, .min = 1 },
	{ MEMBER("new_string", FIELD_TEXT), .required = true, .binary = true },
	{ MEMBER("replace_all", FIELD_BOOL) },
	{ 0 },
};

static const struct field search_input[] = {
	{ MEMBER("pattern", FIELD_TEXT), .required = true, .min = 1 },
	{ DIRECTORY_FIELD },
	{ 0 },
};

const struct builtin builtins[] = {
	{ "bash",
	  "Run a command in a shell that keeps its directory, variables and background jobs between "
	  "calls. It starts in /workspace, and has no terminal, no input and no network.",
	  .input = bash_input },
	{ "read", "Read a text file, up to 110000 bytes at a time, or look at an image or a PDF.",
	  read_input, .only_reads = true, .returns_file = true },
	{ "write", "Create or overwrite a file, making its directory if need be.",
	  .input = write_input },
	{ "edit",
	  "Replace old_string with new_string in a file. It has to match exactly, and only once "
	  "unless replace_all is set.",
	  .input = edit_input },
	{ "glob", "Find files by name, newest first. The pattern takes *, **, ?, [abc] and {a,b}.",
	  search_input, .only_reads = true },
	{ "grep", "Search files with a Perl-compatible regular expression. Gives path:line:text.",
	  search_input, .only_reads = true },
	{ 0 },
};

const struct builtin *builtin_find(const char *name)
{
	for (const struct builtin *tool = builtins; tool->name; tool++) {
		if (!strcmp(tool->name, name))
			return tool;
	}
	return NULL;
}
