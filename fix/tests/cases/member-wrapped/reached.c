// review: accessors
#include <linux/api.h>
void f(struct dev *d)
{
	d->flags{+.f+} |= 1; //!
}
