#include <linux/etherdevice.h>
#include <linux/ethtool.h>
#include <net/sock.h>
#include "example.h"

static u32 two(struct net_device *dev)
{
	return 2;
}

static int count_rings(struct net_device *dev, struct ethtool_rxnfc *request, u32 *rules)
{
	request->data = 4;
	return 0;
}

static int get_hash(struct net_device *dev, u32 *indir, u8 *key, u8 *hfunc)
{
	if (indir)
		indir[1] = 3;
	if (hfunc)
		*hfunc = key ? ETH_RSS_HASH_XOR : ETH_RSS_HASH_TOP;
	return 0;
}

static int set_hash(struct net_device *dev, const u32 *indir, const u8 *key, const u8 hfunc)
{
	say("set %u, key %d, function %u", indir[1], !!key, hfunc);
	return -EIO;
}

static int get_saving(struct net_device *dev, struct ethtool_eee *eee)
{
	eee->supported = SUPPORTED_100baseT_Full | SUPPORTED_1000baseT_Full;
	eee->advertised = ADVERTISED_100baseT_Full;
	eee->lp_advertised = ADVERTISED_1000baseT_Full;
	eee->eee_enabled = 1;
	eee->tx_lpi_timer = U32_MAX;
	return 0;
}

static int set_saving(struct net_device *dev, struct ethtool_eee *eee)
{
	say("advertise %x, on %u, timer %u", eee->advertised, eee->eee_enabled, eee->tx_lpi_timer);
	return -EIO;
}

static const struct net_device_ops device_ops = { };

static const struct ethtool_ops tool_ops = {
	.get_rxnfc = count_rings,
	.get_rxfh_indir_size = two,
	.get_rxfh = get_hash,
	.set_rxfh = set_hash,
	.get_eee = get_saving,
	.set_eee = set_saving,
};

static void ask(struct file *socket, u32 *words, size_t size)
{
	struct ifreq request = { .ifr_name = "example" };

	request.ifr_data = to_user(words, size);
	say("status %ld", call_ioctl(socket, SIOCETHTOOL, &request, sizeof(request)));
	must(!copy_from_user(words, request.ifr_data, size), "read the answer");
	/* Kernels differ on whether the first word, the command, comes back. */
	say("%*ph", (int)size - 4, words + 1);
}

static void run(void)
{
	struct net_device *dev = alloc_netdev(0, "example", NET_NAME_USER, ether_setup);
	u32 hash[8] = { ETHTOOL_GRSSH, 0, 2 }, saving[10] = { ETHTOOL_GEEE };
	struct socket *socket;
	struct file *file;

	dev->netdev_ops = &device_ops;
	dev->ethtool_ops = &tool_ops;
	if (!must(!register_netdev(dev) && !sock_create(AF_INET, SOCK_DGRAM, 0, &socket), "register"))
		return;
	file = sock_alloc_file(socket, 0, NULL);
	ask(file, hash, sizeof(hash));
	hash[0] = ETHTOOL_SRSSH;
	ask(file, hash, sizeof(hash));
	ask(file, saving, sizeof(saving));
	saving[0] = ETHTOOL_SEEE;
	ask(file, saving, sizeof(saving));
	fput(file);
	unregister_netdev(dev);
	free_netdev(dev);
}
EXAMPLE(run);
