// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	{+d->up->mode = n;
	+}enable(d->up[-, n-]); //!
}
