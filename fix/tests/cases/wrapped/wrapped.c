// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	go({+node(+}d->up{+)+}); //!
}
