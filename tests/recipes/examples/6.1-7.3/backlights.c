#include <linux/backlight.h>
#include <linux/fb.h>
#include "example.h"

static int update(struct backlight_device *light)
{
	say("lit %d", light->props.fb_blank == FB_BLANK_UNBLANK);
	return 0;
}

static const struct backlight_ops ops = { .update_status = update };

static void run(void)
{
	struct backlight_properties wanted = { .type = BACKLIGHT_RAW, .fb_blank = FB_BLANK_UNBLANK };
	struct backlight_device *light = backlight_device_register("lamp", NULL, NULL, &ops, &wanted);

	light->props.fb_blank = FB_BLANK_UNBLANK;
	backlight_update_status(light);
	backlight_disable(light);
	backlight_enable(light);
	backlight_device_unregister(light);
}
EXAMPLE(run);
