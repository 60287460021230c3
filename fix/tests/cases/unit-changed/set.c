// refused
#include <linux/api.h>
void f(struct dev *d)
{
	d->settle_time_ms = 5; //!
}
