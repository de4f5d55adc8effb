#include "cli/server/listener.h"

#include <errno.h>
#include <netdb.h>
#include <sys/un.h>

#include "base/address.h"
#include "base/cleanup.h"

static int listen_on(const struct sockaddr *address, socklen_t size)
{
	auto_fd int fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
	const int on = 1;

	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	if (address->sa_family == AF_INET6)
		setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof(on));
	return fd < 0 || bind(fd, address, size) || listen(fd, LISTENER_BACKLOG) ? -1
										 : take_fd(&fd);
}

static void describe(struct listener *listener)
{
	struct sockaddr_storage bound = { 0 };
	socklen_t size = sizeof(bound);
	char address[INET6_ADDRSTRLEN] = "", port[sizeof("65535")] = "";

	getsockname(listener->fd, (struct sockaddr *)&bound, &size);
	getnameinfo((struct sockaddr *)&bound, size, address, sizeof(address), port, sizeof(port),
		    NI_NUMERICHOST | NI_NUMERICSERV);
	g_snprintf(listener->authority, sizeof(listener->authority),
		   bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", address, port);
	listener->port = (int)g_ascii_strtoll(port, NULL, 10);
	listener->is_loopback = address_is_loopback(address);
}

bool listener_open_tcp(const char *host, int port, struct listener *out, struct error *err)
{
	g_autofree char *service = g_strdup_printf("%d", port);
	struct addrinfo *found, *chosen;

	if (port < 0 || port > G_MAXUINT16)
		return fail(err, ERR_INVALID, "--port must be from 0 to 65535.");

	int problem = getaddrinfo(host, service, &(struct addrinfo){ .ai_socktype = SOCK_STREAM },
				  &found);

	if (problem)
		return fail(err, ERR_INVALID, "--host %s: %s.", host, gai_strerror(problem));
	/* Clients default to 127.0.0.1, so that is what "localhost" has to mean. */
	for (chosen = found; chosen->ai_family != AF_INET && chosen->ai_next;)
		chosen = chosen->ai_next;
	out->fd = listen_on(chosen->ai_addr, chosen->ai_addrlen);
	problem = errno;
	freeaddrinfo(found);

	if (out->fd < 0 && problem == EADDRINUSE)
		return fail(
			err, ERR_CONFLICT,
			"Port %d is in use. Stop what is listening on it, or choose another with "
			"--port.",
			port);
	if (out->fd < 0)
		return fail(err, ERR_INVALID,
			    "Cannot listen on %s, port %d: %s. Choose another --host or --port.",
			    host, port, g_strerror(problem));
	describe(out);
	return true;
}

bool listener_open_unix(const char *path, int *out, struct error *err)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	g_strlcpy(address.sun_path, path, sizeof(address.sun_path));
	*out = listen_on((struct sockaddr *)&address, sizeof(address));
	return *out >= 0 || fail_errno(err, "Cannot listen on %s", path);
}
