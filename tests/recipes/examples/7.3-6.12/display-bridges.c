#include <drm/drm_bridge.h>
#include <linux/device.h>
#include "example.h"

struct converter {
	int before;
	struct drm_bridge bridge;
};

static const struct drm_bridge_funcs operations;

static void run(void)
{
	struct device *dev = root_device_register("converter");
	struct converter *own;

	devres_open_group(dev, dev, GFP_KERNEL);
	own = devm_drm_bridge_alloc(dev, struct converter, bridge, &operations);
	say("%d, has its operations %d", own->before, own->bridge.funcs == &operations);
	say("connection %d", drm_bridge_detect(&own->bridge, NULL));
	devres_release_group(dev, dev);
	root_device_unregister(dev);
}
EXAMPLE(run);
