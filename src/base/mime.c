#include "base/mime.h"

#include <string.h>

#include "base/file.h"

#define OFFICE "application/vnd.openxmlformats-officedocument."
#define TOKEN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "!#$&-^_.+"

const char *mime_type_of_name(const char *name)
{
	static const char *const types[][2] = {
		{ ".csv", "text/csv" },
		{ ".docx", OFFICE "wordprocessingml.document" },
		{ ".gif", "image/gif" },
		{ ".gz", "application/gzip" },
		{ ".html", "text/html" },
		{ ".jpeg", "image/jpeg" },
		{ ".jpg", "image/jpeg" },
		{ ".js", "text/javascript" },
		{ ".json", "application/json" },
		{ ".log", "text/plain" },
		{ ".md", "text/markdown" },
		{ ".mp3", "audio/mpeg" },
		{ ".mp4", "video/mp4" },
		{ ".pdf", "application/pdf" },
		{ ".png", "image/png" },
		{ ".pptx", OFFICE "presentationml.presentation" },
		{ ".py", "text/x-python" },
		{ ".svg", "image/svg+xml" },
		{ ".tar", "application/x-tar" },
		{ ".tsv", "text/tab-separated-values" },
		{ ".txt", "text/plain" },
		{ ".webp", "image/webp" },
		{ ".xlsx", OFFICE "spreadsheetml.sheet" },
		{ ".xml", "application/xml" },
		{ ".yaml", "application/yaml" },
		{ ".yml", "application/yaml" },
		{ ".zip", "application/zip" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
		if (file_has_extension(name, types[i][0]))
			return types[i][1];
	}
	return MIME_UNKNOWN;
}

bool mime_is_valid(const char *type)
{
	size_t major = strspn(type, TOKEN_CHARACTERS);
	size_t minor = type[major] == '/' ? strspn(type + major + 1, TOKEN_CHARACTERS) : 0;

	return major && minor && major <= 127 && minor <= 127 && !type[major + 1 + minor];
}
