// review: no longer takes
#include <linux/api.h>
void f(struct dev *d, int n)
{
	enable(d[-, n-]); //!
}
