#ifndef _LINUX_WIDGET_H
#define _LINUX_WIDGET_H

#include <linux/device.h>

struct widget_device {
	const char *name;
	const void *platform_data;
	void *driver_data;
};

struct widget_driver {
	const char *name;
	int (*probe)(struct widget_device *widget);
	int (*remove)(struct widget_device *widget);
	int (*idle)(struct widget_device *widget);
};

int widget_register_driver(struct widget_driver *driver);
int widget_read(struct widget_device *widget, u8 reg);
int widget_write(struct widget_device *widget, u8 reg, u8 value);

#endif
