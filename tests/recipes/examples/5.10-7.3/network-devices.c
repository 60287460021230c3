#include <linux/etherdevice.h>
#include <linux/platform_device.h>
#include <linux/property.h>
#include "example.h"

static void read_rom(int offset, u8 *to, int length)
{
	while (length--)
		*to++ = offset++;
}

static void run(void)
{
	static const u8 address[] = { 2, 4, 6, 8, 10, 12 };
	static const struct property_entry properties[] = {
		PROPERTY_ENTRY_U8_ARRAY("mac-address", address), { }
	};
	struct net_device *dev = alloc_etherdev(0);
	struct device owner = { };
	char found[ETH_ALEN];

	dev->dev_addr[5] = 0xff;
	read_rom(0x20, dev->dev_addr, 4);
	say("%pM", dev->dev_addr);
	free_netdev(dev);
	say("none %d", !device_get_mac_address(&owner, found, ETH_ALEN));
	owner.fwnode = fwnode_create_software_node(properties, NULL);
	say("%pM", device_get_mac_address(&owner, found, ETH_ALEN));
	fwnode_remove_software_node(owner.fwnode);
}
EXAMPLE(run);
