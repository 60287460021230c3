/* It needs a device tree. */
#include <linux/of.h>
#include <linux/power_supply.h>
#include "example.h"

static void run(void)
{
	struct power_supply_config config = { .of_node = NULL, .drv_data = said };

	config.of_node = of_find_node_by_path("/battery");
	say("%d %d", !config.fwnode, config.drv_data == said);
}
EXAMPLE(run);
