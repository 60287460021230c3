/* It needs a device tree. */
#include <linux/err.h>
#include <linux/of_net.h>
#include "example.h"

bool has_address(struct device_node *node);

bool has_address(struct device_node *node)
{
	const void *address = of_get_mac_address(node);

	return !IS_ERR(address);
}
