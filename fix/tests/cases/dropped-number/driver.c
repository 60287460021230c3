// review: no longer passed
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-add_weighted(d, 16)-]{+add(d)+}; //!
}
