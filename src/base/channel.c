#include "base/channel.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
	struct cmsghdr header;
	char space[CMSG_SPACE(CHANNEL_MAX_FDS * sizeof(int))];
};

bool channel_send(int socket, const struct iovec *parts, size_t part_count, const int *fds,
		  size_t fd_count, int flags)
{
	struct msghdr message = { .msg_iov = (struct iovec *)parts, .msg_iovlen = part_count };
	union control control = { .space = { 0 } };

	g_assert(fd_count <= CHANNEL_MAX_FDS);
	if (fd_count) {
		message.msg_control = &control;
		message.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		control.header.cmsg_len = CMSG_LEN(fd_count * sizeof(int));
		memcpy(control.space + CMSG_LEN(0), fds, fd_count * sizeof(int));
	}
	return TEMP_FAILURE_RETRY(sendmsg(socket, &message, flags | MSG_NOSIGNAL)) >= 0;
}

ssize_t channel_receive(int socket, void *buffer, size_t size, int *fds, size_t fd_count, int flags)
{
	union control control;
	struct iovec part = { buffer, size };
	struct msghdr message = { .msg_iov = &part,
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = CMSG_LEN(fd_count * sizeof(int)) };

	g_assert(fd_count <= CHANNEL_MAX_FDS);
	for (size_t i = 0; i < fd_count; i++)
		fds[i] = -1;

	ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &message, flags | MSG_CMSG_CLOEXEC));

	if (received >= 0 && fd_count && CMSG_FIRSTHDR(&message))
		memcpy(fds, control.space + CMSG_LEN(0), control.header.cmsg_len - CMSG_LEN(0));
	return received;
}
