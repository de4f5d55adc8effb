#include "base/identity.h"

#include <grp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

bool identity_become(uid_t id)
{
	return !setgroups(0, NULL) && !setresgid(id, id, id) && !setresuid(id, id, id);
}

void identity_tie_to_parent(pid_t parent, int signal)
{
	if (prctl(PR_SET_PDEATHSIG, signal) || getppid() != parent)
		_exit(EXIT_FAILURE);
}
