// refused: may have effects
#include <linux/api.h>
void f(struct dev *d, int n)
{
	enable(d, next(d)); //!
}
