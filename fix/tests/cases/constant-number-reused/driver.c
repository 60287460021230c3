// refused: BIT_POLL
#include <linux/api.h>
void f(struct dev *d, int n)
{
	set(BIT_CACHE); //!
}
