// refused: uses its parameter `u32 event`
#include <linux/api.h>
void notify(u32 event, void *context)
{
	if (event == 0x80)
		wmi_get_event_data(event, context);
}
int start(void)
{
	return wmi_install_notify_handler("id", notify, 0); //!
}
