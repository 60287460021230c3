// refused
#include <linux/api.h>
void f(struct dev *d, int n)
{
	use(d->priv); //!
}
