#include <linux/usb.h>
#include "example.h"

static struct usb_device_id none[] = { { } };

static int never(struct usb_interface *interface, const struct usb_device_id *id)
{
	return -ENODEV;
}

static struct usb_driver driver = { .name = "nothing", .probe = never, .id_table = none };

static void run(void)
{
	must(!usb_register(&driver), "register");
	say("%s on %s", driver.drvwrap.driver.name, driver.drvwrap.driver.bus->name);
	usb_deregister(&driver);
}
EXAMPLE(run);
