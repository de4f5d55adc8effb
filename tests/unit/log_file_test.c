#include "base/log_file.h"

#include "base/file.h"
#include "tests/unit/unit.h"

enum { TOO_LONG_BYTES = 70000 };

static bool prepend(const char *line, size_t size, void *text)
{
	g_string_prepend_c(text, '\n');
	g_string_prepend_len(text, line, (gssize)size);
	return true;
}

/* Adds to `expected` the lines that can be read back. */
static void write_log(const char *path, GString *expected)
{
	g_autoptr(GString) file = g_string_new(NULL);

	for (int count = unit_random(60); count; count--) {
		bool is_too_long = !unit_random(30);
		g_autofree char *line =
			g_strnfill(is_too_long ? TOO_LONG_BYTES + unit_random(TOO_LONG_BYTES)
					       : unit_random(unit_random(2) ? 10 : 20000),
				   (char)('a' + count % 26));

		g_string_append_printf(file, "%s\n", line);
		if (!is_too_long)
			g_string_append_printf(expected, "%s\n", line);
	}
	if (unit_random(2))
		g_string_append(file, "still being written");
	g_assert_true(g_file_set_contents(path, file->str, -1, NULL));
}

TEST(log_file, gives_every_whole_line_of_every_file_newest_first)
{
	g_autofree char *directory = g_dir_make_tmp("ma-unit-XXXXXX", NULL);
	g_autofree char *path = g_build_filename(directory, "log", NULL);
	g_autofree char *older = g_strconcat(path, ".1", NULL);
	struct error err;

	for (int round = 0; round < 100; round++) {
		g_autoptr(GString) expected = g_string_new(NULL);
		g_autoptr(GString) actual = g_string_new(NULL);

		write_log(older, expected);
		write_log(path, expected);
		log_file_read_backwards(path, prepend, actual);
		g_assert_true(g_string_equal(actual, expected));
	}
	g_assert_true(file_remove_tree(directory, &err));
}
