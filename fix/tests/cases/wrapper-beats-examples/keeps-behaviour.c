// exact
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-grab-]{+take+}(8{+, ATOMIC+}); //!
}
