// refused: written to
#include <linux/api.h>
void f(struct dev *d, int n)
{
	d->priv = NULL; //!
}
