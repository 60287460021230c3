// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	init(d, d->p{+, NULL+}); //!
}
