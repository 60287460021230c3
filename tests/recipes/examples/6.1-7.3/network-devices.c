#include <linux/etherdevice.h>
#include <linux/ethtool.h>
#include <linux/if.h>
#include <net/sock.h>
#include "example.h"

static u64 hashed = RXH_IP_SRC;

static int get(struct net_device *dev, struct ethtool_rxnfc *query, u32 *rules)
{
	if (query->cmd == ETHTOOL_GRXRINGS && dev->mtu == ETH_DATA_LEN)
		query->data = 3;
	else if (query->cmd == ETHTOOL_GRXFH && query->flow_type == TCP_V4_FLOW)
		query->data = hashed;
	else
		return -ENOLINK;
	return 0;
}

static int set(struct net_device *dev, struct ethtool_rxnfc *order)
{
	if (order->cmd != ETHTOOL_SRXFH || order->flow_type != TCP_V4_FLOW)
		return -EINVAL;
	hashed = order->data;
	return 0;
}

static const struct ethtool_ops tool_ops = {
	.get_rxnfc = get,
	.set_rxnfc = set,
};
static const struct net_device_ops device_ops = { };

static void ask(struct file *socket, u32 command, u32 flow, u64 data)
{
	struct ethtool_rxnfc query = { .cmd = command, .flow_type = flow, .data = data };
	struct ifreq request = { .ifr_name = "rings", .ifr_data = to_user(&query, sizeof(query)) };
	long status = call_ioctl(socket, SIOCETHTOOL, &request, sizeof(request));

	must(!copy_from_user(&query, request.ifr_data, sizeof(query)), "read the answer");
	say("%x: %ld, %llx", command, status, query.data);
}

static int poll(struct napi_struct *napi, int budget)
{
	return 0;
}

static void fill_buffer(struct net_device *dev)
{
	static struct napi_struct napi;
	struct page *page = alloc_page(GFP_KERNEL);
	struct sk_buff *skb;

	netif_napi_add(dev, &napi, poll);
	local_bh_disable();
	skb = __napi_alloc_skb(&napi, 100, GFP_ATOMIC | __GFP_NOWARN);
	local_bh_enable();
	__skb_frag_set_page(&skb_shinfo(skb)->frags[0], page);
	say("room %d, page %d", skb_tailroom(skb) >= 100, skb_frag_page(&skb_shinfo(skb)->frags[0]) == page);
	kfree_skb(skb);
	__free_page(page);
	netif_napi_del(&napi);
}

static void run(void)
{
	struct net_device *dev = alloc_netdev(0, "rings", NET_NAME_UNKNOWN, ether_setup);
	struct socket *sock;
	struct file *file;

	dev->netdev_ops = &device_ops;
	dev->ethtool_ops = &tool_ops;
	must(!register_netdev(dev) && !sock_create(AF_INET, SOCK_DGRAM, 0, &sock), "set up");
	file = sock_alloc_file(sock, 0, NULL);
	ask(file, ETHTOOL_GRXRINGS, 0, 0);
	ask(file, ETHTOOL_GRXFH, TCP_V4_FLOW, 0);
	ask(file, ETHTOOL_SRXFH, TCP_V4_FLOW, RXH_IP_SRC | RXH_IP_DST);
	ask(file, ETHTOOL_SRXFH, UDP_V4_FLOW, 0);
	ask(file, ETHTOOL_GRXFH, TCP_V4_FLOW, 0);
	ask(file, ETHTOOL_GRXFH, UDP_V4_FLOW, 0);
	dev->mtu--;
	ask(file, ETHTOOL_GRXRINGS, 0, 0);
	fput(file);
	fill_buffer(dev);
	read_lock(&dev_base_lock);
	say("first %s", first_net_device(&init_net)->name);
	read_unlock(&dev_base_lock);
	unregister_netdev(dev);
	free_netdev(dev);
}
EXAMPLE(run);
