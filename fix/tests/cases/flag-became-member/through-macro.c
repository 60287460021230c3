// likely
#include <linux/api.h>
#define MINE (F_A[- | F_LOCKLESS-]) //!
void f(struct dev *d, int n)
{
	d->features |= MINE;{+
	d->lockless = true;+}
}
