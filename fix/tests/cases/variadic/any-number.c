// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-DEBUG(2, -]{+note(+}"%d %d %d", n, n, 1); //!
}
