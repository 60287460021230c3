/* It needs a laptop. */
#include <acpi/video.h>
#include "example.h"

void prefer_own_backlight(void);

void prefer_own_backlight(void)
{
	acpi_video_set_dmi_backlight_type(acpi_backlight_vendor);
}
