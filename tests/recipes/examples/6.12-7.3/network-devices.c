#include <linux/etherdevice.h>
#include <net/rtnetlink.h>
#include "example.h"

static const struct net_device_ops device_ops = { };

static void set_up(struct net_device *dev)
{
	ether_setup(dev);
	dev->netdev_ops = &device_ops;
	dev->needs_free_netdev = true;
}

static int add_link(struct net *net, struct net_device *dev, struct nlattr *tb[],
		    struct nlattr *data[], struct netlink_ext_ack *extack)
{
	say("%s: home %d, named %d, data %d", dev->name, net == &init_net, !!tb[IFLA_IFNAME], !!data);
	return register_netdevice(dev);
}

static struct rtnl_link_ops link_ops = {
	.kind = "example",
	.setup = set_up,
	.newlink = add_link,
};

static void run(void)
{
	must(!rtnl_link_register(&link_ops), "register");
	shell("ip link add name first type example; ip link add type example; ls /sys/class/net");
	rtnl_link_unregister(&link_ops);
}
EXAMPLE(run);
