#include <net/sock.h>
#include <net/inet_common.h>
#include "example.h"

static int receive(struct sock *sk, struct msghdr *msg, size_t len, int noblock, int flags, int *addr_len)
{
	*addr_len = 7;
	say("at once %d, peeks %d", !!noblock, !!(flags & MSG_PEEK));
	return 0;
}

static struct proto protocol = { .recvmsg = receive };

static int poll(struct napi_struct *napi, int budget)
{
	return 0;
}

static void mark_buffer(void)
{
	struct sk_buff *skb = alloc_skb(0, GFP_KERNEL);

	skb_shinfo(skb)->tx_flags |= SKBTX_SHARED_FRAG;
	skb->data_len = 1;
	say("shared %d", skb_has_shared_frag(skb));
	skb->data_len = 0;
	skb_shinfo(skb)->destructor_arg = skb;
	skb_shinfo(skb)->tx_flags |= SKBTX_DEV_ZEROCOPY;
	say("without a copy %d", !!skb_zcopy(skb));
	skb_shinfo(skb)->tx_flags &= ~SKBTX_DEV_ZEROCOPY;
	kfree_skb(skb);
}

static void run(void)
{
	static struct sock sk = { .sk_prot = &protocol };
	static struct napi_struct napi;
	struct socket sock = { .sk = &sk };
	struct msghdr msg = { };

	inet_recvmsg(&sock, &msg, 0, MSG_DONTWAIT);
	inet_recvmsg(&sock, &msg, 0, MSG_PEEK);
	say("address of %d", msg.msg_namelen);
	mark_buffer();
	netif_tx_napi_add(init_net.loopback_dev, &napi, poll, 16);
	say("weight %d, for sending %d", napi.weight, test_bit(NAPI_STATE_NO_BUSY_POLL, &napi.state));
	netif_napi_del(&napi);
}
EXAMPLE(run);
