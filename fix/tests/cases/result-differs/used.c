// review: the result is used
#include <linux/api.h>
void f(struct dev *d, int n)
{
	n = [-lcpy-]{+scpy+}(d->t); //!
}
