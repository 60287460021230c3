// refused
#include <linux/api.h>
void f(struct dev *d, int n)
{
	fbdev_generic_setup(0); //!
}
