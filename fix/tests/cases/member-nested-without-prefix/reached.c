// likely
#include <linux/api.h>
void f(struct dev *d)
{
	d->[-queue_mask-]{+queue.mask+} = 1; //!
}
