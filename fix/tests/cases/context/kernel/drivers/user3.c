void f(struct dev *d, int n)
{
	go(DMA_OPS);
	fbdev_[-generic-]{+dma+}_setup(n);
}
