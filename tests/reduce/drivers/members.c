#include <linux/api.h>

static int chip_probe(struct device *dev)
{
	dev->flags |= 1; // read-only-member device.flags
	dev->address[0] = 2; // read-only-member device.address
	return dev->archdata; // unknown-member device.archdata
}

static int chip_remove(struct device *dev)
{
	return dev->archdata + 1; // unknown-member device.archdata
}

static int chip_suspend(struct device *dev)
{
	return !dev;
}

struct device_driver chip_driver = {
	.probe = chip_probe,
	.remove = chip_remove, // callback-type device_driver.remove
	.suspend = chip_suspend, // unknown-field device_driver.suspend
	.level = 1,
	.limits = { // unknown-field device_driver.limits
		.lowest = 1,
		.highest = 2,
	},
};
