#include <net/inet_common.h>
#include <net/ipv6.h>
#include <net/ipv6_stubs.h>
#include <net/tcp.h>
#include "example.h"

static struct sock *take(struct sock *sk, int flags, int *err, bool kern)
{
	say("take: flags %x, kernel %d", flags, kern);
	*err = -ENOLINK;
	return NULL;
}

static int receive(struct sock *sk, struct msghdr *msg, size_t len, int flags, int *addr_len)
{
	*addr_len = 7;
	return flags;
}

static int accept(struct socket *sock, struct socket *other, int flags, bool kern)
{
	return inet_accept(sock, other, flags | O_APPEND, !kern);
}

static struct proto protocol = { .accept = take, .recvmsg = receive };
static const struct proto_ops ops = { .accept = accept, .recvmsg = inet_recvmsg };

static void call_own(struct socket *sock)
{
	const struct proto_ops *real_ops = sock->ops;
	struct proto *real = sock->sk->sk_prot;
	struct msghdr msg = { };

	sock->ops = &ops;
	sock->sk->sk_prot = &protocol;
	say("accepted %d", sock->ops->accept(sock, sock, O_NONBLOCK, true));
	say("received %d", sock_recvmsg(sock, &msg, MSG_PEEK));
	say("address of %d", msg.msg_namelen);
	sock->sk->sk_prot = real;
	sock->ops = real_ops;
}

static void run(void)
{
	struct flowi6 flow = { .daddr = IN6ADDR_LOOPBACK_INIT };
	struct inet_sock *inet;
	struct dst_entry *route;
	struct socket *sock;

	must(!sock_create_kern(&init_net, AF_INET, SOCK_STREAM, 0, &sock), "make a socket");
	call_own(sock);
	inet = inet_sk(sock->sk);
	say("%d %d %d", inet->freebind, inet->transparent, inet->mc_loop);
	inet->freebind = 1;
	inet->transparent = true;
	inet->hdrincl = 1;
	inet->mc_loop = 0;
	ip_sock_set_recverr(sock->sk);
	say("%d %d %d %d", inet->hdrincl, inet->recverr, inet->mc_loop, inet_can_nonlocal_bind(&init_net, inet));
	tcp_sk(sock->sk)->ecn_flags |= TCP_ECN_OK;
	if (tcp_sk(sock->sk)->ecn_flags & TCP_ECN_OK)
		say("ECN %x", tcp_sk(sock->sk)->ecn_flags);
	sock_release(sock);
	route = ipv6_stub->ipv6_dst_lookup_flow(&init_net, NULL, &flow, NULL);
	if (must(!IS_ERR(route), "find a route")) {
		say("by %s from %pI6c", route->dev->name, &flow.saddr);
		dst_release(route);
	}
}
EXAMPLE(run);
