// exact
#include <linux/api.h>
void f(struct dev *d)
{
	[-show(3)-]{+show_pin(3, 0)+}; //!
}
