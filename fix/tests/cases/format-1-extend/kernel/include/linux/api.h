struct drm_driver { int major; int (*fbdev_probe)(void); };
[-void drm_fbdev_dma_setup(void *dev, int bits);-]
{+#define DRM_FBDEV_DMA_DRIVER_OPS .fbdev_probe = 0
void drm_client_setup(void *dev, void *format);
void drm_client_setup_with_color_mode(void *dev, int bits);+}
