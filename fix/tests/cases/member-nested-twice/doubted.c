// review: each of `fast`, `slow`
#include <linux/api.h>
void f(struct dev *d, int n)
{
	n = d->{+fast.+}size; //!
}
