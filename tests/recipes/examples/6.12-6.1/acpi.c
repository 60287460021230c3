#include <linux/acpi.h>
#include "example.h"

static const struct acpi_device_id ids[] = { { "NONE0000", 1 }, { "QEMU0002", 2 }, { } };

static void run(void)
{
	struct acpi_device *own = acpi_dev_get_first_match_dev("QEMU0002", NULL, -1);

	say("entry %lu", acpi_match_acpi_device(ids, own)->driver_data);
	say("none %d", !acpi_match_acpi_device(ids + 2, own));
	acpi_dev_put(own);
}
EXAMPLE(run);
