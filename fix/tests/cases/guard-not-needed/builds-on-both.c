// exact
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-old-]{+older+}(n); //!
}
