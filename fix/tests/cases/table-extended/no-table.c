// refused: has no table of `struct drm_driver`
#include <linux/api.h>
void probe(void *dev) { drm_fbdev_dma_setup(dev, 16); } //!
