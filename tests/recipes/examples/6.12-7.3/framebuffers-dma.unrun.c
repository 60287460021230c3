/* Debian builds no DMA helpers for x86, so nothing here may reach the linker. */
#include <drm/drm_drv.h>
#include <drm/drm_fbdev_dma.h>
#include "example.h"

static const struct drm_driver driver __maybe_unused = {
	.name = "example",
};

static __maybe_unused void emulate(struct drm_device *dev)
{
	drm_fbdev_dma_setup(dev, 16);
}
