/* print-openapi: prints the document that the server serves, for the SDK's build and the tests. */
#include <stdio.h>

#include "fcgi/openapi/openapi.h"

int main(void)
{
	g_autoptr(GString) document = g_string_new(NULL);
	struct error err;

	if (!openapi_write(document, &err)) {
		g_printerr("%s\n", err.message);
		return 1;
	}
	return puts(document->str) < 0 || fflush(stdout);
}
