// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	[-strlcpy-]{+strscpy+}(d->a, "x", 4); //!
}
