#define DMA_OPS 1
#define SHMEM_OPS 2
[-void fbdev_generic_setup(int n);-]
{+void fbdev_dma_setup(int n);
void fbdev_shmem_setup(int n);+}
