// likely
#include <linux/api.h>
void f(struct dev *d)
{
	d->flags |= F_SG | F_FAST[- | F_LOCAL-]; //!{+
	d->pinned = true;+}
}
