#include "example.h"
#include "wmi-firmware.h"

static void on_event(u32 value, void *context)
{
	struct acpi_buffer event = { ACPI_ALLOCATE_BUFFER, NULL };

	if (ACPI_SUCCESS(wmi_get_event_data(value, &event)))
		say("%s: %llu", (char *)context, ((union acpi_object *)event.pointer)->integer.value);
	kfree(event.pointer);
	complete(&handled);
}

static void run(void)
{
	load_firmware();
	say("%u", wmi_install_notify_handler(EVENT_GUID, on_event, "own"));
	fire();
	fire();
	say("%u", wmi_remove_notify_handler(EVENT_GUID));
	drop_firmware();
}
EXAMPLE(run);
