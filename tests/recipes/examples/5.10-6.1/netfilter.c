// unreached: the events of expectations, of which there are none.
#include <net/netfilter/nf_conntrack.h>
#include <net/netfilter/nf_conntrack_ecache.h>
#include "example.h"

static int notify(unsigned int events, struct nf_ct_event *item)
{
	say("new %d, gone %d, report %d", !!(events & BIT(IPCT_NEW)), !!(events & BIT(IPCT_DESTROY)),
	    item->report);
	return 0;
}

static struct nf_ct_event_notifier notifier;

static int has_protocol(struct nf_conn *connection, void *wanted)
{
	return nf_ct_protonum(connection) == *(int *)wanted;
}

static void run(void)
{
	int protocol = IPPROTO_ICMP;

	notifier.fcn = notify;
	must(!nf_ct_netns_get(&init_net, NFPROTO_IPV4), "track connections");
	say("first %d", nf_conntrack_register_notifier(&init_net, &notifier));
	say("second %d", nf_conntrack_register_notifier(&init_net, &notifier));
	shell("ping -c 1 127.0.0.1 >/dev/null");
	nf_ct_iterate_cleanup_net(&init_net, has_protocol, &protocol, 0, 1);
	nf_conntrack_unregister_notifier(&init_net, &notifier);
	nf_ct_netns_put(&init_net, NFPROTO_IPV4);
}
EXAMPLE(run);
