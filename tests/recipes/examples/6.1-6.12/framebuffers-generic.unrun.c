/* It needs a display. */
#include <drm/drm_fb_helper.h>
#include "example.h"

void show_console(struct drm_device *dev);

void show_console(struct drm_device *dev)
{
	drm_fbdev_generic_setup(dev, 32);
}
