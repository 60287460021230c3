#include <linux/netdevice.h>
#include "example.h"

static void run(void)
{
	static struct pcpu_sw_netstats counters;
	struct pcpu_sw_netstats *own = &counters;

	own->rx_packets++;
	++own->tx_packets;
	own->tx_packets += 0;
	own->rx_bytes += INT_MAX;
	own->rx_bytes += INT_MAX;
	own->rx_bytes += 2;
	own->tx_bytes += own->rx_bytes << 8;
	own->tx_bytes += -1;
	say("%llu %llu", own->rx_packets, own->tx_packets);
	say("%llu %llu", own->rx_bytes, own->tx_bytes);
}
EXAMPLE(run);
