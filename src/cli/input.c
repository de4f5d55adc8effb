#include "cli/input.h"

#include <fcntl.h>
#include <string.h>

#include "base/cleanup.h"

enum { MAX_MIB = 32 }; /* the server takes no larger request */

bool input_read(const char *path, char **out, struct error *err)
{
	bool is_stdin = !strcmp(path, "-");
	const char *name = is_stdin ? "Standard input" : path;
	auto_fd int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	g_autoptr(GString) text = g_string_new(NULL);
	char buffer[65536];
	ssize_t size = -1;

	while (fd >= 0 && (size = read(fd, buffer, sizeof(buffer))) > 0) {
		if (g_string_append_len(text, buffer, size)->len > (size_t)MAX_MIB << 20)
			return fail(err, ERR_TOO_LARGE, "%s is larger than %d MiB.", name, MAX_MIB);
	}
	if (size < 0)
		return fail_errno(err, "%s cannot be read", name);
	if (!g_utf8_validate_len(text->str, text->len, NULL))
		return fail(err, ERR_INVALID, "%s is not UTF-8 text.", name);
	if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
		g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
	*out = g_string_free(g_steal_pointer(&text), false);
	return true;
}
