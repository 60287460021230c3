// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-lcpy-]{+scpy+}(d->t); //!
}
