// likely
#include <linux/api.h>
struct drm_driver panel = {
{+	DRM_FBDEV_DMA_DRIVER_OPS,
+}	.major = 1,
};
void probe(void *dev) { [-drm_fbdev_dma_setup-]{+drm_client_setup_with_color_mode+}(dev, 16); } //!
