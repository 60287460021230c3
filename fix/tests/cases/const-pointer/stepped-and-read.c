// likely
#include <linux/api.h>
static int sum({+const +}char *from) { return *from++ + 1; }
int f(struct dev *d)
{
	return sum(d->address); //!
}
