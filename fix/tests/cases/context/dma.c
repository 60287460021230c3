// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	go(DMA_OPS);
	fbdev_[-generic-]{+dma+}_setup(0); //!
}
