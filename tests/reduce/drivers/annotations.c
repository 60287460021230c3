#include <linux/api.h>

static int chip_match(struct device *dev, pm_message_t state) // unknown-type pm_message_t
{
	return !dev;
}

static const int chip_ids[] __devinitconst = { 1, 2 }; // unknown-identifier __devinitconst

static int __devinit chip_probe(struct device *dev) // unknown-identifier __devinit
{
	return !dev;
}

struct device_driver chip_driver = {
	.probe = chip_probe,
	.id_table = chip_ids,
};

int chip_check(struct device *dev)
{
	return chip_match(dev, 0);
}
