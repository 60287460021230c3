// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	find();[-
	attach(2);-]
}
