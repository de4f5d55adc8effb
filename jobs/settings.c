#include "jobs/settings.h"

#include "core/stack.h"

struct config settings;

void settings_load(void)
{
	struct error err;

	if (!config_load(&settings, stack.workspace.paths.config, &err))
		settings.problem = g_strdup(err.message);
}
