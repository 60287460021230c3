// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	n = d->{+limits.+}size; //!
}
