#include <linux/api.h>
void f(struct device *d2)
{
	struct config c;
	c.[-node = d2->node-]{+handle = dev_handle(d2)+};
}
