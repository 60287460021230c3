// exact
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-once-]{+sema+}(&d->s{+, 1+}); //!
}
