#include <linux/netdevice.h>
#include "example.h"

static DECLARE_COMPLETION(polled);

static int poll(struct napi_struct *napi, int budget)
{
	say("budget %d, running %d", budget, netif_running(napi->dev));
	napi_complete_done(napi, 0);
	complete(&polled);
	return 0;
}

static void run(void)
{
	static struct net_device owner = { .mtu = 7 };
	static struct napi_struct napi;

	init_dummy_netdev(&owner);
	netif_napi_add(&owner, &napi, poll);
	napi_enable(&napi);
	local_bh_disable();
	napi_schedule(&napi);
	local_bh_enable();
	must(wait_for_completion_timeout(&polled, 5 * HZ), "be polled");
	napi_disable(&napi);
	netif_napi_del(&napi);
	say("cleared %d", !owner.mtu);
}
EXAMPLE(run);
