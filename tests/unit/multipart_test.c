#include "fcgi/multipart.h"

#include <string.h>
#include <sys/mman.h>

#include "base/cleanup.h"
#include "base/path.h"
#include "tests/unit/unit.h"

#define CONTENT_TYPE "Multipart/Form-Data; charset=utf-8; boundary=\"a;b\""
#define DELIMITER "\r\n--a;b"

static bool split(const GString *body, GArray **parts, struct error *err)
{
	auto_fd int fd = memfd_create("body", 0);

	g_assert_cmpint(write(fd, body->str, body->len), ==, body->len);
	return multipart_split(fd, CONTENT_TYPE, parts, err);
}

/* With near misses of the delimiter, and of a size that puts the real one about a window's edge. */
static void add_content(GString *body)
{
	size_t end =
		body->len + (unit_random(4) ? unit_random(40) : (128 << 10) - unit_random(120));

	while (body->len < end) {
		g_string_append_len(body, DELIMITER, unit_random(strlen(DELIMITER)));
		g_string_append_c(body, unit_random(2) ? '\0' : '\r');
	}
}

TEST(multipart, finds_each_part_exactly_and_refuses_a_body_that_is_cut)
{
	for (int round = 0; round < 150; round++) {
		g_autoptr(GString) body = g_string_new(round % 2 ? "--a;b" : "Preamble." DELIMITER);
		g_autoptr(GArray) parts = NULL;
		int count = unit_random(4);
		size_t starts[4], ends[4];
		struct error err;

		for (int i = 0; i < count; i++) {
			g_string_append(body, "\r\ncontent-disposition: form-data; name=f\r\n\r\n");
			starts[i] = body->len;
			add_content(body);
			ends[i] = body->len;
			g_string_append(body, DELIMITER);
		}
		g_assert_true(split(g_string_append(body, "--"), &parts, &err));
		g_assert_cmpuint(parts->len, ==, count);
		for (int i = 0; i < count; i++) {
			g_assert_cmpint(g_array_index(parts, struct form_part, i).offset, ==,
					starts[i]);
			g_assert_cmpint(g_array_index(parts, struct form_part, i).size, ==,
					ends[i] - starts[i]);
		}
		g_assert_false(
			split(g_string_truncate(body, unit_random((int)body->len)), &parts, &err));
	}
}

TEST(multipart, reads_a_filename_as_each_client_writes_it)
{
	static const char *const cases[][2] = {
		{ "filename=\"a; name=%22b%22.txt\"", "a; name=\"b\".txt" },
		{ "filename=\"a\\\"b\"", "a\"b" },
		{ "FILENAME=plain.txt", "plain.txt" },
		{ "filename=\"=?utf-8?B?w6k=?=\"; filename*=utf-8''%C3%A9", "é" },
		{ "filename=\"100%.txt\"", "100%.txt" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GString) body = g_string_new(NULL);
		g_autoptr(GArray) parts = NULL;
		struct error err;

		g_string_printf(body,
				"--a;b\r\nContent-Disposition: form-data; %s; name=\"f\"\r\n"
				"Content-Type: Text/CSV; charset=utf-8\r\n\r\n" DELIMITER "--",
				cases[i][0]);
		g_assert_true(split(body, &parts, &err));

		const struct form_part *part = &g_array_index(parts, struct form_part, 0);

		g_assert_cmpstr(part->filename, ==, cases[i][1]);
		g_assert_cmpstr(part->name, ==, "f");
		g_assert_cmpstr(part->media_type, ==, "text/csv");
	}
}

TEST(path, stays_below_just_when_resolving_it_changes_nothing)
{
	for (int round = 0; round < 5000; round++) {
		g_autoptr(GString) path = g_string_new("/root/");

		for (int count = unit_random(8); count; count--)
			g_string_append_c(path, "a../"[unit_random(4)]);

		g_autofree char *resolved = g_canonicalize_filename(path->str, NULL);

		g_assert_cmpint(path_stays_below(path->str + strlen("/root/")), ==,
				!strcmp(resolved, path->str));
	}
}
