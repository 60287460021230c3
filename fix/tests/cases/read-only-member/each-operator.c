// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-d->flags |= C | D-]{+on(d, C | D)+}; [-d->flags &= ~E-]{+off(d, E)+}; n = d->flags; //!
}
