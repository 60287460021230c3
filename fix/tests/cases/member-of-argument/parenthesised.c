// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	go([-n ? d : d->up-]{+(n ? d : d->up)->bus+}); //!
}
