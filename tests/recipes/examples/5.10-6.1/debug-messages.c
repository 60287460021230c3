#include <linux/libata.h>
#include "example.h"

static void run(void)
{
	int evaluated = 0;

	DPRINTK("%d %d\n", ++evaluated, long_gone);
	VPRINTK("%d\n", ++evaluated);
	say("evaluated %d", evaluated);
}
EXAMPLE(run);
