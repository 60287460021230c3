/* It needs video memory. */
#include <drm/drm_drv.h>
#include <drm/drm_fbdev_ttm.h>
#include "example.h"

const struct drm_driver driver = {
	.name = "example",
};

void emulate(struct drm_device *dev);

void emulate(struct drm_device *dev)
{
	drm_fbdev_ttm_setup(dev, 0);
}
