#include <net/flow.h>
#include <net/inet_dscp.h>
#include "example.h"

static void run(void)
{
	struct flowi4 flow = { .flowi4_dscp = inet_dsfield_to_dscp(0xbb) };

	say("%x", inet_dscp_to_dsfield(flow.flowi4_dscp));
	flow.flowi4_dscp = inet_dsfield_to_dscp(0x13);
	say("%x", inet_dscp_to_dsfield(flow.flowi4_dscp));
}
EXAMPLE(run);
