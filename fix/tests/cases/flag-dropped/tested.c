// review: always false
#include <linux/api.h>
void f(struct dev *d, int n)
{
	if ([-n & QUIET-]{+0+}) go(); //!
}
