// likely
#include <linux/api.h>
void f(struct dev *d)
{
	d->[-lockless = true-]{+features |= F_LOCKLESS+}; //!
	d->features = F_A{+ | F_LOCKLESS+};
}
