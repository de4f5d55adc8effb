#include "base/address.h"

#include <arpa/inet.h>
#include <strings.h>

bool address_is_loopback(const char *address)
{
	struct in6_addr v6;
	struct in_addr v4;

	if (inet_pton(AF_INET, address, &v4) == 1)
		return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	return inet_pton(AF_INET6, address, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
}

bool address_is_local_host(const char *host)
{
	return address_is_loopback(host) || !strcasecmp(host, "localhost");
}
