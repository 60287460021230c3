/* It needs firmware that sends WMI events. */
#include <linux/acpi.h>
#include <linux/slab.h>
#include "example.h"

static void on_event(u32 value, void *context)
{
	struct acpi_buffer event = { ACPI_ALLOCATE_BUFFER, NULL };

	if (ACPI_SUCCESS(wmi_get_event_data(value, &event)))
		kfree(event.pointer);
}

acpi_status listen(const char *guid);

acpi_status listen(const char *guid)
{
	return wmi_install_notify_handler(guid, on_event, NULL);
}
