#include <linux/acpi.h>
#include <linux/version.h>
#include "example.h"

static int add(struct acpi_device *device)
{
	say("add %s", acpi_device_hid(device));
	return 0;
}

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)
static int remove(struct acpi_device *device)
#else
static void remove(struct acpi_device *device)
#endif
{
	say("remove");
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)
	return 0;
#endif
}

static const struct acpi_device_id ids[] = { { "QEMU0002" }, { } };

static struct acpi_driver driver = {
	.name = "example",
	.owner = THIS_MODULE,
	.ids = ids,
	.ops = { .add = add, .remove = remove },
};

static void run(void)
{
	say("%d", acpi_bus_register_driver(&driver));
	acpi_bus_unregister_driver(&driver);
}
EXAMPLE(run);
