#include <inttypes.h>

#include "cli/client.h"
#include "cli/command.h"
#include "cli/terminal.h"

static const char *const headings[] = { "ID", "NAME", "MODEL", "VERSION" };

static void add_row(GPtrArray *cells, json_object *agent)
{
	g_ptr_array_add(cells, g_strdup(json_get_text(agent, "id") ?: ""));
	g_ptr_array_add(cells, g_strdup(json_get_text(agent, "name") ?: ""));
	g_ptr_array_add(cells, g_strdup(json_get_text(json_get(agent, "model"), "id") ?: ""));
	g_ptr_array_add(cells, g_strdup_printf("%" PRId64, json_get_int(agent, "version")));
}

static bool run(const char *none, struct error *err)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *cursor = g_strdup("");

	for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
		g_ptr_array_add(cells, g_strdup(headings[i]));
	while (cursor) {
		g_autofree char *path =
			g_strconcat("/v1/agents?order=asc&limit=100&page=", cursor, NULL);
		auto_json json_object *page = NULL;

		if (!client_call(path, NULL, &page, err))
			return false;
		json_each(agent, json_get(page, "data"))
			add_row(cells, agent);
		g_free(cursor);
		cursor = g_strdup(json_get_text(page, "next_page"));
	}
	terminal_print_table(cells, G_N_ELEMENTS(headings));
	return true;
}

const struct command list_command = {
	.name = "list",
	.summary = "List the agents of a running server",
	.calls_api = true,
	.run = run,
};
