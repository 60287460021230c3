#include <linux/platform_device.h>
#include <drm/drm_drv.h>
#include <drm/drm_fb_helper.h>
#include <drm/drm_fbdev_shmem.h>
#include <drm/drm_fourcc.h>
#include <drm/drm_framebuffer.h>
#include <drm/drm_gem_shmem_helper.h>
#include <drm/drm_modeset_helper.h>
#include "example.h"

DEFINE_DRM_GEM_FOPS(file_ops);

static const struct drm_driver driver = {
	.driver_features = DRIVER_MODESET | DRIVER_GEM,
	.name = "example",
	.desc = "example",
	.fops = &file_ops,
	DRM_GEM_SHMEM_DRIVER_OPS,
};

static const struct drm_mode_config_funcs mode_ops = { };

static struct drm_device *add_display(struct device *parent)
{
	struct drm_device *dev = drm_dev_alloc(&driver, parent);

	must(!drmm_mode_config_init(dev), "set up");
	dev->mode_config.funcs = &mode_ops;
	dev->mode_config.preferred_depth = 16;
	must(!drm_dev_register(dev, 0), "register");
	return dev;
}

static void end_display(struct drm_device *dev)
{
	if (must(dev->fb_helper, "emulate fbdev"))
		say("depth %d", dev->fb_helper->preferred_bpp);
	drm_dev_unregister(dev);
	drm_dev_put(dev);
}

static void run(void)
{
	struct platform_device *pdev = platform_device_register_simple("screen", -1, NULL, 0);
	struct drm_mode_fb_cmd2 command = { .width = 8, .pixel_format = DRM_FORMAT_NV12 };
	struct drm_device *dev = add_display(&pdev->dev);
	static struct drm_framebuffer buffer;
	unsigned int depth;

	say("planes %d", drm_get_format_info(dev, &command)->num_planes);
	drm_helper_mode_fill_fb_struct(dev, &buffer, &command);
	say("%p4cc, width %u", &buffer.format->format, buffer.width);
	drm_fbdev_shmem_setup(dev, 0);
	end_display(dev);
	for (depth = 0; depth <= 32; depth += 8) {
		dev = add_display(&pdev->dev);
		drm_fbdev_shmem_setup(dev, depth);
		end_display(dev);
	}
	platform_device_unregister(pdev);
}
EXAMPLE(run);
