#include "tests/unit/unit.h"

#include <string.h>

enum { SEED = 20270102, MAX_TESTS = 256 };

static struct registered {
	const char *path;
	GTestFunc run;
} tests[MAX_TESTS];
static size_t test_count;
static GRand *generator;

void unit_register(const char *path, GTestFunc test)
{
	g_assert_cmpuint(test_count, <, MAX_TESTS);
	tests[test_count++] = (struct registered){ path, test };
}

int unit_random(int below)
{
	return g_rand_int_range(generator, 0, below);
}

void unit_random_text(GString *out, int max)
{
	static const gunichar characters[] = { 'a',  ' ',  '"',	 '\\', '/',  '{',    '[',    ':',
					       '\n', '\t', 0x01, 0x7f, 0xe9, 0x2028, 0x1f600 };

	for (int count = unit_random(max + 1); count; count--)
		g_string_append_unichar(out, characters[unit_random(G_N_ELEMENTS(characters))]);
}

json_object *unit_json(const char *text)
{
	g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
	json_object *value = json_parse_stored(quoted);

	g_assert_nonnull(value);
	return value;
}

void assert_json(json_object *actual, const char *expected)
{
	auto_json json_object *wanted = unit_json(expected);

	if (!json_object_equal(actual, wanted))
		g_error("expected %s, got %s", expected, json_object_to_json_string(actual));
}

void assert_contains(const char *text, const char *part)
{
	if (!strstr(text, part))
		g_error("expected \"%s\" in \"%s\"", part, text);
}

static void run_seeded(const void *data)
{
	const struct registered *test = data;

	g_rand_set_seed(generator, SEED);
	test->run();
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	generator = g_rand_new();
	for (size_t i = 0; i < test_count; i++)
		g_test_add_data_func(tests[i].path, &tests[i], run_seeded);
	return g_test_run();
}
