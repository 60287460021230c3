// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	prepare(d->up{+, 32+});
	start(d->up[-, 32-]); //!
}
