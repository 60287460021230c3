#include <linux/api.h>

void chip_name(struct device *dev)
{
	copy_bytes(device_label(dev), "chip", 5); // unknown-function device_label
}

static int chip_get(struct device *dev, struct file_attr *attr) // incomplete-type file_attr
{
	struct file_attr *same = attr; // incomplete-type file_attr

	return state_is_clean(attr) + same->flags;
}

struct file_ops chip_ops = { .get = chip_get };
