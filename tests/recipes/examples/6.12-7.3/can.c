#include <linux/can.h>
#include <linux/can/core.h>
#include <linux/can/dev.h>
#include <linux/can/skb.h>
#include <linux/if_arp.h>
#include "example.h"

MODULE_SOFTDEP("pre: vcan");

static void receive(struct sk_buff *skb, void *dev)
{
	int index = can_skb_prv(skb)->ifindex;

	say("%x, from its own device %d", ((struct can_frame *)skb->data)->can_id,
	    index == ((struct net_device *)dev)->ifindex);
}

static const struct net_device_ops ops = {
	.ndo_change_mtu = can_change_mtu,
};

static void resize(void)
{
	struct net_device *dev = alloc_candev(0, 1);

	dev->netdev_ops = &ops;
	must(!register_candev(dev), "register");
	/* Both kernels refuse a larger one, but only the newer logs that. */
	shell("ip link set can0 mtu 16; cat /sys/class/net/can0/mtu");
	unregister_candev(dev);
	free_candev(dev);
}

static void run(void)
{
	struct net_device *dev;
	struct can_frame *frame;
	struct sk_buff *skb;

	shell("ip link add name bus type vcan; ip link set bus up");
	dev = dev_get_by_name(&init_net, "bus");
	must(!can_rx_register(&init_net, dev, 0, 0, receive, dev, "example", NULL), "listen");
	skb = netdev_alloc_skb(dev, sizeof(struct can_skb_priv) + sizeof(*frame));
	skb->protocol = htons(ETH_P_CAN);
	can_skb_reserve(skb);
	can_skb_prv(skb)->ifindex = dev->ifindex;
	can_skb_prv(skb)->skbcnt = 0;
	frame = skb_put_zero(skb, sizeof(*frame));
	frame->can_id = 0x7ff;
	netif_rx(skb);
	can_rx_unregister(&init_net, dev, 0, 0, receive, dev);
	dev_put(dev);
	shell("ip link del bus");
	resize();
}
EXAMPLE(run);
