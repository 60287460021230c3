// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	n = F_A;
[-	n |= F_LOCKLESS; //!
-]	d->features = n;{+
	d->lockless = true;+}
}
