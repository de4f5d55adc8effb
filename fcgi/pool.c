/* One process of the FastCGI pool, which answers every request but uploads. */
#include "core/stack.h"
#include "fcgi/serve.h"

int main(int argc, char **argv)
{
	stack_join("pool", argc, argv);
	return serve(NULL);
}
