/*
 * Starts one sandbox as the runner would, in the empty directory that it is given, and stops it.
 * For `managed-agents doctor`. If that fails, it says why on standard error.
 */
#include <stdlib.h>

#include "core/stack.h"
#include "jobs/sandbox/launcher.h"
#include "jobs/sandbox/sandbox.h"

int main(int argc, char **argv)
{
	struct sandbox *box;
	struct error err;
	int launcher;

	if (argc != 2) {
		g_printerr("This program is run by `managed-agents doctor`.\n");
		return EXIT_FAILURE;
	}
	workspace_init(&stack.workspace, &(struct workspace_paths){ .root = argv[1] });

	g_autofree char *directory = g_build_filename(argv[1], "sandbox", NULL);

	if (!launcher_start(&launcher, &err) || !sandbox_start(directory, &box, &err)) {
		g_printerr("%s\n", err.message);
		return EXIT_FAILURE;
	}
	sandbox_stop(box);
	return EXIT_SUCCESS;
}
