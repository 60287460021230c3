// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	open([-QUIET-]{+0+}); //!
}
