/*
 * checks.h - what `doctor` looks at.
 *
 * No check changes the workspace or disturbs a server. Each is run once, in the order below.
 */
#pragma once

#include "base/json.h"
#include "core/config.h"
#include "core/workspace.h"

/* What the checks share. */
struct patient {
	json_object *runtime;	   /* from /v1/x/runtime, or NULL */
	struct error server_error; /* why there is none */
	/* The server is on another machine or another user's, so only it can be asked. */
	bool is_out_of_reach;
	bool may_ask_model;

	struct workspace workspace;
	pid_t server_pid;    /* of the server that has the workspace, or 0 */
	const char *scratch; /* a directory to try things in */

	struct config config; /* empty if it is wrong */
	struct db *db; /* the workspace's, to read; or an empty one; NULL if it is unusable */
};

enum verdict { VERDICT_OK, VERDICT_SKIPPED, VERDICT_WARNING, VERDICT_FAILED };

/* The caller owns the message. */
struct finding {
	enum verdict verdict;
	const char *fix; /* NULL if there is nothing to fix */
	char *message;
};

/* clang-format off */
#define FINDING(verdict, fix, ...) (struct finding){ verdict, fix, g_strdup_printf(__VA_ARGS__) }
/* clang-format on */
#define FOUND_OK(...) FINDING(VERDICT_OK, NULL, __VA_ARGS__)
#define FOUND_SKIPPED(...) FINDING(VERDICT_SKIPPED, NULL, __VA_ARGS__)
#define FOUND_WARNING(fix, ...) FINDING(VERDICT_WARNING, fix, __VA_ARGS__)
#define FOUND_FAILED(fix, ...) FINDING(VERDICT_FAILED, fix, __VA_ARGS__)
#define FOUND_OUT_OF_REACH FOUND_SKIPPED("Run `doctor` as the server's user, on its machine.")

typedef struct finding check(struct patient *patient);

/* server.c */
check check_server, check_api_key;
/* machine.c */
check check_nginx, check_isolation, check_limits, check_disk;
/* state.c */
check check_config, check_database, check_key_ring;
/* provider.c */
check check_provider;
/* storage.c */
check check_storage;

/* Has the server test one area of its settings, and fails with the first fault that it finds. */
bool check_on_server(const char *area, struct error *err);
