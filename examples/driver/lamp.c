/* An out-of-tree driver for a desk lamp, written for v1.0 of the example kernel. */
#include <linux/string.h>
#include <linux/widget.h>

#define LAMP_LEVEL 0x10

struct lamp {
	char room[24];
	char colour[8];
	u8 level;
};

static struct class *lamp_class;

static int lamp_probe(struct widget_device *dev)
{
	const u8 *level = dev->platform_data;
	struct lamp *lamp;

	lamp = kzalloc(sizeof(*lamp));
	if (!lamp)
		return -ENOMEM;

	strlcpy(lamp->room, dev->name, sizeof(lamp->room));
	strlcpy(lamp->colour, "warm", sizeof(lamp->colour));
	lamp->level = level ? *level : 128;
	dev->driver_data = lamp;
	return widget_write(dev, LAMP_LEVEL, lamp->level);
}

static int lamp_remove(struct widget_device *dev)
{
	widget_write(dev, LAMP_LEVEL, 0);
	kfree(dev->driver_data);
	return 0;
}

#ifdef CONFIG_PM_RUNTIME
static int lamp_idle(struct widget_device *dev)
{
	return widget_write(dev, LAMP_LEVEL, 1);
}
#else
#define lamp_idle NULL
#endif

static struct widget_driver lamp_driver = {
	.name = "lamp",
	.probe = lamp_probe,
	.remove = lamp_remove,
	.idle = lamp_idle,
};

static int lamp_init(void)
{
	lamp_class = class_create(THIS_MODULE, "lamp");
	if (!lamp_class)
		return -ENODEV;
	return widget_register_driver(&lamp_driver);
}
module_init(lamp_init)
