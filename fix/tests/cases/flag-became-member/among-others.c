// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	d->features = F_A[- | F_LOCKLESS-];{+
	d->lockless = true;+} //!
}
