#include <linux/api.h>
void f(struct device *d1)
{
	struct config c;
	c.[-node = d1->node-]{+handle = dev_handle(d1)+};
}
