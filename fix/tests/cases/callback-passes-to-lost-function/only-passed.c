// review: first parameter
#include <linux/api.h>
void notify([-u32 -]{+union acpi_object *+}event, void *context)
{
	wmi_get_event_data(event, context);
}
int start(void)
{
	return wmi_install_notify_handler("id", notify, 0); //!
}
