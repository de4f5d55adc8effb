/* ma-intake: see fcgi/intake.h. The supervisor starts it when a request waits for it. */
#include "core/stack.h"
#include "fcgi/intake/skill_zip.h"
#include "fcgi/serve.h"

int main(int argc, char **argv)
{
	stack_join("intake", argc, argv);
	return serve(&(struct intake){ stack.workspace.spool, skill_zip_read, skill_zip_write });
}
