// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-d->priv = next(d->priv)-]{+set(d, next(get(d)))+}; //!
}
