#include "jobs/sandbox/seccomp_filter.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>

/* What namespaces do not contain, and the parts of the kernel that escapes have come through. */
static const char *const forbidden[] = {
	"add_key",	   "keyctl",	  "request_key",  "bpf",	   "perf_event_open",
	"userfaultfd",	   "syslog",	  "acct",	  "quotactl",	   "mount",
	"umount2",	   "pivot_root",  "chroot",	  "setns",	   "open_by_handle_at",
	"fanotify_init",   "init_module", "finit_module", "delete_module", "kexec_load",
	"kexec_file_load", "reboot",	  "swapon",	  "swapoff",
};

/* Programs fall back to an older call when told that these do not exist. */
static const char *const absent[] = {
	"clone3", /* whose flags a filter cannot see */
	"io_uring_setup", "io_uring_enter", "io_uring_register", "open_tree", "move_mount",
	"fsopen",	  "fsconfig",	    "fsmount",		 "fspick",    "mount_setattr",
};

static int refuse_calls(scmp_filter_ctx filter, const char *const *names, size_t count, int code)
{
	int problem = 0;

	for (size_t i = 0; i < count && !problem; i++)
		problem = seccomp_rule_add(filter, SCMP_ACT_ERRNO(code),
					   seccomp_syscall_resolve_name(names[i]), 0);
	return problem;
}

/* A new user namespace would bring back the capabilities to reach all the rest. */
static int refuse_user_namespaces(scmp_filter_ctx filter)
{
	struct scmp_arg_cmp asks = SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER);

	return seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1, asks)
		       ?: seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 1,
					   asks);
}

/* Some families, such as vsock, reach past a network namespace. */
static int refuse_socket_families(scmp_filter_ctx filter)
{
	uint32_t refusal = SCMP_ACT_ERRNO(EAFNOSUPPORT);
	int problem = seccomp_rule_add(filter, refusal, SCMP_SYS(socket), 1,
				       SCMP_A0(SCMP_CMP_GT, AF_NETLINK));

	for (int family = AF_INET + 1; family < AF_NETLINK && !problem; family++) {
		if (family != AF_INET6)
			problem = seccomp_rule_add(filter, refusal, SCMP_SYS(socket), 1,
						   SCMP_A0(SCMP_CMP_EQ, family));
	}
	return problem;
}

bool seccomp_filter_export(int fd, struct error *err)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	int problem = refuse_calls(filter, forbidden, G_N_ELEMENTS(forbidden), EPERM) ?:
		      refuse_calls(filter, absent, G_N_ELEMENTS(absent), ENOSYS) ?:
		      refuse_user_namespaces(filter) ?:
		      refuse_socket_families(filter) ?:
		      seccomp_export_bpf(filter, fd);

	seccomp_release(filter);
	errno = -problem;
	return !problem || fail_errno(err, "Cannot build the seccomp filter");
}
