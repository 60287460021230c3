#include <linux/api.h>

struct chip {
	struct work work;
	int *power;
};

static void chip_work(void *data)
{
}

static void chip_interrupt(int irq)
{
}

static void chip_power_off(void)
{
}

int chip_attach(struct device *dev, struct chip *chip)
{
	INIT_WORK(&chip->work, chip_work); // arg-type INIT_WORK
	dev->handler = chip_interrupt; // callback-type device.handler
	power_off_hook = chip_power_off; // callback-type power_off_hook
	copy_bytes(dev->serial, "chip", 4); // field-type device.serial
	chip->power = dev->power; // field-type device.power
	dev->users++; // field-type device.users
	return dev->power.state; // field-type device.power
}
