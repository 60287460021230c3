// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-d->up->priv = d->priv = NULL;-]{+set(d, NULL);
	set(d->up, NULL);+} //!
}
