// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	enable(
#if 1
	       d[-, n-]
#else
	       d, 0, 1
#endif
	);
}
