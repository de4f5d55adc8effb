#include "fcgi/peer.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>

static bool describe(struct endpoint endpoint, int family, __be32 *address, __be16 *port)
{
	*port = htons((uint16_t)strtoul(endpoint.port, NULL, 10));
	return inet_pton(family, endpoint.address, address) == 1;
}

bool peer_find_uid(struct endpoint client, struct endpoint server, uid_t *out)
{
	static int diagnostics = -1;
	int family = strchr(client.address, ':') ? AF_INET6 : AF_INET;
	struct {
		struct nlmsghdr header;
		struct inet_diag_req_v2 body;
	} query = {
		{ .nlmsg_len = sizeof(query),
		  .nlmsg_type = SOCK_DIAG_BY_FAMILY,
		  .nlmsg_flags = NLM_F_REQUEST },
		{ .sdiag_family = family,
		  .sdiag_protocol = IPPROTO_TCP,
		  .id.idiag_cookie = { INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE } },
	};
	struct inet_diag_sockid *id = &query.body.id;
	struct {
		struct nlmsghdr header;
		struct inet_diag_msg body;
	} answer;

	if (diagnostics < 0)
		diagnostics = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
	/* The kernel answers within send(), and attributes that do not fit are cut off. */
	if (!describe(client, family, id->idiag_src, &id->idiag_sport) ||
	    !describe(server, family, id->idiag_dst, &id->idiag_dport) ||
	    send(diagnostics, &query, sizeof(query), 0) != sizeof(query) ||
	    recv(diagnostics, &answer, sizeof(answer), MSG_DONTWAIT) != sizeof(answer) ||
	    answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY)
		return false;
	/* A socket that its owner has closed lingers without an inode, and reports uid 0. */
	if (answer.body.idiag_state != TCP_ESTABLISHED || !answer.body.idiag_inode ||
	    answer.body.id.idiag_dport != id->idiag_dport)
		return false;
	*out = answer.body.idiag_uid;
	return true;
}
