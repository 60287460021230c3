#include "example.h"
#include "wmi-firmware.h"

/* It tells events by their number, and empties the firmware's queue. */
static void on_event(u32 value, void *context)
{
	int left = value == 0xd2 ? 2 : 0;

	while (left--) {
		struct acpi_buffer event = { ACPI_ALLOCATE_BUFFER, NULL };

		if (ACPI_SUCCESS(wmi_get_event_data(value, &event)))
			say("%s %x: %llu", (char *)context, value,
			    ((union acpi_object *)event.pointer)->integer.value);
		kfree(event.pointer);
	}
	complete(&handled);
}

static void run(void)
{
	load_firmware();
	say("%u", wmi_install_notify_handler("00000000-0605-0807-090A-0B0C0D0E0F10", on_event, NULL));
	say("%u", wmi_install_notify_handler(EVENT_GUID, on_event, "own"));
	fire();
	fire();
	say("%u", wmi_remove_notify_handler(EVENT_GUID));
	drop_firmware();
}
EXAMPLE(run);
