#include "example.h"

static char by_order[MAX_PAGE_ORDER + 1];

static void run(void)
{
	say("%d, %zu orders", MAX_PAGE_ORDER, sizeof(by_order));
}
EXAMPLE(run);
