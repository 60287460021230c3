// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	go(SHMEM_OPS);
	fbdev_[-generic-]{+shmem+}_setup(0); //!
}
