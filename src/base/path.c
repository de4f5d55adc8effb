#include "base/path.h"

#include <string.h>

bool path_stays_below(const char *path)
{
	for (const char *part = path;; part++) {
		size_t length = strcspn(part, "/");

		if (length <= 2 && strspn(part, ".") == length)
			return false;
		part += length;
		if (!*part)
			return true;
	}
}
