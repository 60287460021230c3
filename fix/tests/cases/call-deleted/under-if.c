// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	find();[-
	if (n)
		attach(2);-]
}
