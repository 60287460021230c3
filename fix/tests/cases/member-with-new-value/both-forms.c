// likely
#include <linux/api.h>
void f(struct device *dev, struct config *p)
{
	struct config c = { .[-node = dev->node-]{+handle = dev_handle(dev)+} }; //!

	p->[-node = dev->node-]{+handle = dev_handle(dev)+}; //!
}
