// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	go([-n + 1, d->up-]{+d->up, n + 1+}); //!
}
