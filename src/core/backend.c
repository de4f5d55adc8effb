#include "core/backend.h"

#include "base/emit.h"
#include "core/stack.h"

#define CONTAINER_CAPS (BACKEND_CAP_NETWORK_RULES | BACKEND_CAP_RESOURCE_LIMITS | BACKEND_CAP_IMAGE)

const struct backend backend_local = { "local", "local", BACKEND_CAP_NETWORK_RULES };
static const struct backend docker = { "docker", "docker", CONTAINER_CAPS };
static const struct backend kubernetes = { "kubernetes", "kubernetes",
					   CONTAINER_CAPS | BACKEND_CAP_POD };
const struct backend backend_self_hosted = { "self_hosted", "remote", 0 };

static const struct backend *const backends[] = { &backend_local, &docker, &kubernetes,
						  &backend_self_hosted };
const char *const backend_names[] = { "local", "docker", "kubernetes", "self_hosted", NULL };

const struct backend *backend_find(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(backends); i++) {
		if (!g_strcmp0(name, backends[i]->name) ||
		    !g_strcmp0(name, backends[i]->settings_name))
			return backends[i];
	}
	return NULL;
}

bool backend_is_registered(const struct backend *backend)
{
	return backend == &backend_local && !*stack.state->sandbox_problem;
}

void backend_write_registered(GString *out, const char *key)
{
	emit_array(out, key);
	for (size_t i = 0; i < G_N_ELEMENTS(backends); i++) {
		if (backend_is_registered(backends[i]))
			emit_text(out, NULL, backends[i]->name);
	}
	emit_array_end(out);
}

char *backend_list_registered(void)
{
	GString *list = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(backends); i++) {
		if (backend_is_registered(backends[i]))
			g_string_append_printf(list, "%s%s", list->len ? ", " : "",
					       backends[i]->name);
	}
	return g_string_free(list->len ? list : g_string_assign(list, "none"), false);
}

char *backend_describe_absence(const struct backend *backend)
{
	g_autofree char *registered = backend_list_registered();

	return g_strdup_printf("The sandbox backend %s is not registered, so no tool can run in it."
			       " Registered backends: %s.",
			       backend->name, registered);
}
