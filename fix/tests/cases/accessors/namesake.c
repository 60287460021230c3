// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	struct other *o = NULL; o->priv = [-d->priv-]{+get(d)+}; //!
}
