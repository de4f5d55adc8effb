/*
 * bubblewrap.h - what a `local` sandbox is made of. For the launcher alone.
 *
 * It has its own user, PID, IPC, UTS, mount and network namespaces, no capabilities and a
 * seccomp filter. It sees the system's programs read-only, its shelf, the directories in
 * sandbox_mounts, and nothing else of the host.
 */
#pragma once

#include "base/error.h"

/* Under a root server, sandboxes run as this user and group, which no account has. */
enum { SANDBOX_HOST_ID = 65533 };

#define SANDBOX_OUTPUTS "/mnt/session/outputs"
/* Within a session's directory. Each directory in it is mounted, writable, below /mnt/memory. */
#define SANDBOX_MEMORY_NAME "memory"

/* A directory within a session's own, and where it appears. The list ends with { 0 }. */
extern const struct sandbox_mount {
	const char *name, *target;
} sandbox_mounts[];

/* Works out, once, what is the same for every sandbox. */
bool bubblewrap_prepare(struct error *err);
/* In a new child, becomes a sandbox around the session's `directory`. Returns only on failure. */
void bubblewrap_exec(const char *directory, struct error *err);
