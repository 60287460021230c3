// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	int all = F_A[- | F_LOCKLESS-]; //!

	d->features = all;{+
	d->lockless = true;+}
}
