#include <linux/api.h>

static DEFINE_SEMAPHORE(chip_lock); // macro-args DEFINE_SEMAPHORE
static DEVICE_ATTR_RO(speed); // unknown-function DEVICE_ATTR_RO

struct chip {
	struct list_head node;
	int timer;
};

struct attribute *chip_attributes[] = { &dev_attr_speed, NULL };

int chip_read(void *buffer, int *expired)
{
	struct chip *chip = from_timer(chip, expired, timer); // unknown-function from_timer

	down(&chip_lock);
	if (!access_ok(0, buffer, 4)) // macro-args access_ok
		return -1;
	return chip->timer;
}

static struct device_driver chip_driver = { .name = "chip" };
module_bus_driver(chip_driver); // unknown-function module_bus_driver
MODULE_SUPPORTED_DEVICE("chip"); // unknown-function MODULE_SUPPORTED_DEVICE
MODULE_IMPORT_NS(DMA_BUF); // macro-args MODULE_IMPORT_NS
