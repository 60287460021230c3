#include <linux/etherdevice.h>
#include <net/rtnetlink.h>
#include "example.h"

static int poll(struct napi_struct *napi, int budget)
{
	return 0;
}

static int add_link(struct net_device *dev, struct rtnl_newlink_params *params, struct netlink_ext_ack *extack)
{
	struct nlattr **tb = params->tb;

	say("%s, own data %d, first network %d", (char *)nla_data(tb[IFLA_IFNAME]), !!params->data,
	    rtnl_newlink_link_net(params) == &init_net);
	return -EPERM;
}

static struct rtnl_link_ops links = { .kind = "example", .setup = ether_setup, .newlink = add_link };

static void run(void)
{
	struct net_device *dev = alloc_etherdev(0);
	static struct napi_struct napi;

	netif_napi_add(dev, &napi, poll);
	netdev_lock(dev);
	napi_enable_locked(&napi);
	say("off %d", test_bit(NAPI_STATE_SCHED, &napi.state));
	napi_disable_locked(&napi);
	netdev_unlock(dev);
	netif_napi_del(&napi);
	free_netdev(dev);
	must(!rtnl_link_register(&links), "register");
	shell("ip link add name first type example || true");
	rtnl_link_unregister(&links);
}
EXAMPLE(run);
