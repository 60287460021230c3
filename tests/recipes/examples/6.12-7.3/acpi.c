#include <linux/acpi.h>
#include "example.h"

static int add_status;

static void forget(void *unused)
{
	say("managed resource freed");
}

static int add(struct acpi_device *device)
{
	strcpy(acpi_device_name(device), "Settings");
	strcpy(acpi_device_class(device), "firmware");
	say("add %s: %s, %s", acpi_device_hid(device), acpi_device_name(device), device->pnp.device_class);
	device->driver_data = "own";
	return devm_add_action(&device->dev, forget, NULL) ?: add_status;
}

static void remove(struct acpi_device *device)
{
	say("remove %s", (char *)acpi_driver_data(device));
}

static void notify(struct acpi_device *device, u32 event)
{
}

/* QEMU describes its own configuration device. */
static const struct acpi_device_id ids[] = { { "QEMU0002" }, { } };

static struct acpi_driver driver = {
	.name = "example",
	.ids = ids,
	.ops = { .add = add, .remove = remove, .notify = notify },
};

static void run(void)
{
	say("%d", acpi_bus_register_driver(&driver));
	acpi_bus_unregister_driver(&driver);
	add_status = -ENODEV;
	say("%d", acpi_bus_register_driver(&driver));
	acpi_bus_unregister_driver(&driver);
}
EXAMPLE(run);
