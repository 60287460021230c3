// refused: no rule fits
#include <linux/api.h>
void f(struct dev *d)
{
	release_regions(d, BIT(0) | BIT(2)); //!
}
