// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	d->segs = 8;[- d->hw_segs = 8;-] //!
}
