/* It needs a display that blanks. */
#include <linux/backlight.h>
#include <linux/fb.h>
#include <linux/lcd.h>
#include "example.h"

static int lights(struct backlight_device *light, struct fb_info *screen)
{
	return screen->device == light->dev.parent;
}

static int shows(struct lcd_device *panel, struct fb_info *screen)
{
	return screen->device == panel->dev.parent;
}

struct backlight_ops light_operations = { .check_fb = lights };
struct lcd_ops panel_operations = { .check_fb = shows };
