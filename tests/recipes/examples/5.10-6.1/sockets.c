#include <linux/in.h>
#include <linux/net.h>
#include <net/sock.h>
#include "example.h"

static void describe(struct sk_buff *skb, int *error)
{
	say("length %d", skb ? skb->len : *error);
	consume_skb(skb);
}

static void run(void)
{
	struct socket *socket;
	struct sk_buff *skb = alloc_skb(8, GFP_KERNEL);
	int error = 0, flags = MSG_DONTWAIT, hurry = 2;

	if (!must(!sock_create_kern(&init_net, AF_INET, SOCK_RAW, 253, &socket), "make a socket"))
		return;
	skb_put(skb, 5);
	skb_queue_tail(&socket->sk->sk_receive_queue, skb);
	describe(skb_recv_datagram(socket->sk, MSG_PEEK, 0, &error), &error);
	describe(skb_recv_datagram(socket->sk, 0, 0, &error), &error);
	/* Each of these would wait for ever if its flag were lost. */
	describe(skb_recv_datagram(socket->sk, flags, flags & MSG_DONTWAIT, &error), &error);
	describe(skb_recv_datagram(socket->sk, MSG_PEEK, hurry, &error), &error);
	sock_release(socket);
}
EXAMPLE(run);
