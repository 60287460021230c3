#include <net/flow.h>
#include <net/inet_dscp.h>
#include "example.h"

static void run(void)
{
	struct flowi4 flow = { .flowi4_tos = 0x10 };

	say("%x", flow.flowi4_tos);
	flow.flowi4_tos = 0xfc;
	say("%x", flow.flowi4_tos);
	flow.flowi4_tos = 0;
	say("%x", flow.flowi4_tos);
}
EXAMPLE(run);
