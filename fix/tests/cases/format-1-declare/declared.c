// exact
#include <linux/api.h>

static void own(struct dev *d)
{
	d->a = 0;
}

{+int f(struct dev *d, int n);

+}/* Counts. */
int f(struct dev *d, //!
      int n)
{
	return n;
}
