// review: is a mask
#include <linux/api.h>
void f(struct dev *d)
{
	[-release_regions(d, BIT(2))-]{+release_region(d, 2)+}; //!
	[-release_regions(d, 1 << d->id)-]{+release_region(d, d->id)+}; //!
}
