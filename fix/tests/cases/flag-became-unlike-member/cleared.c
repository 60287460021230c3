// likely
#include <linux/api.h>
void f(struct dev *d)
{
	[-d->flags &= ~F_LOCAL-]{+d->pinned = false+}; //!
}
