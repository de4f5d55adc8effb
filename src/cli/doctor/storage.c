/* The check of the storage connections, by what the server has last seen of them. */
#include "cli/client.h"
#include "cli/doctor/checks.h"

struct finding check_storage(struct patient *patient)
{
	auto_json json_object *connections = NULL;
	struct error err;

	if (!patient->runtime)
		return FOUND_SKIPPED("Only a running server can be asked.");
	if (!client_list("/v1/x/storage-connections", CLIENT_ALL, &connections, &err))
		return FOUND_SKIPPED("%s", err.message);
	json_each(connection, connections) {
		if (json_get_text(connection, "problem"))
			return FOUND_FAILED(
				"Bring the store back, or use `managed-agents storage set-key`.",
				"%s is failing. %s", json_get_text(connection, "name"),
				json_get_text(connection, "problem"));
	}
	return json_count(connections) ? FOUND_OK("No storage connection is failing.")
				       : FOUND_OK("Files are on the local disk.");
}
