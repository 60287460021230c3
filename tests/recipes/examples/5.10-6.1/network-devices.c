#include <linux/etherdevice.h>
#include "example.h"

static int poll(struct napi_struct *napi, int budget)
{
	return 0;
}

static void run(void)
{
	static const u8 address[ETH_ALEN] __aligned(2) = { 2, 0, 0, 0, 0, 0xff };
	static struct napi_struct usual, light;
	struct net_device *dev = alloc_etherdev(0);

	if (!must(dev, "allocate"))
		return;
	netif_napi_add(dev, &usual, poll, NAPI_POLL_WEIGHT);
	netif_napi_add(dev, &light, poll, 1);
	say("weights %d %d", usual.weight, light.weight);
	eth_random_addr(dev->dev_addr);
	say("valid %d, origin %d", is_valid_ether_addr(dev->dev_addr), dev->addr_assign_type);
	ether_addr_copy(dev->dev_addr, address);
	dev->dev_addr[5]++;
	dev->dev_addr[4] = 0x1ff & 0xf0;
	dev->dev_addr[4] += 0x20;
	dev->dev_addr[3] |= 0x81;
	dev->dev_addr[3] &= 0x0f;
	say("%pM", dev->dev_addr);
	memcpy(dev->dev_addr, "\x04\x05", 2);
	say("%pM", dev->dev_addr);
	eth_zero_addr(dev->dev_addr);
	memcpy(dev->dev_addr + 1, "\x06\x07", 2);
	memcpy(&dev->dev_addr[5], "\x08", 1);
	say("%pM", dev->dev_addr);
	eth_broadcast_addr(dev->dev_addr);
	say("%pM", dev->dev_addr);
	free_netdev(dev);
}
EXAMPLE(run);
