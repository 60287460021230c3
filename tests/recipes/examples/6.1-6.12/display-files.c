#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <linux/platform_device.h>
#include "example.h"

static const struct file_operations files = {
	.owner = THIS_MODULE,
	.open = drm_open,
	.release = drm_release,
};

static const struct drm_driver driver = { .fops = &files, .name = "example", .desc = "example" };

static void run(void)
{
	struct platform_device *parent = platform_device_register_simple("display-files", -1, NULL, 0);
	struct drm_device *drm = drm_dev_alloc(&driver, &parent->dev);
	struct file *file;
	char path[32];

	if (!must(!IS_ERR(drm) && !drm_dev_register(drm, 0), "register"))
		return;
	snprintf(path, sizeof(path), "/dev/dri/card%d", drm->primary->index);
	file = filp_open(path, O_RDWR, 0);
	say("open gives %d", PTR_ERR_OR_ZERO(file));
	if (must(!IS_ERR(file), "open"))
		fput(file);
	drm_dev_unregister(drm);
	drm_dev_put(drm);
	platform_device_unregister(parent);
}
EXAMPLE(run);
