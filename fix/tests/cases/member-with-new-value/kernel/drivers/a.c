#include <linux/api.h>
void f(struct device *d0)
{
	struct config c;
	c.[-node = d0->node-]{+handle = dev_handle(d0)+};
}
