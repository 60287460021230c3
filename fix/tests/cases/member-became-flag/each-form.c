// likely
#include <linux/api.h>
int f(struct dev *d, int n)
{
	d->features |= F_A;
	d->[-lockless = true-]{+features |= F_LOCKLESS+}; //!
	if (d->[-lockless-]{+features & F_LOCKLESS+}) //!
		d->[-lockless = false-]{+features &= ~F_LOCKLESS+}; //!
	[-d->lockless = n; //!-]{+if (n)
		d->features |= F_LOCKLESS;
	else
		d->features &= ~F_LOCKLESS;+}
	return [-d->lockless-]{+!!(d->features & F_LOCKLESS)+}; //!
}
