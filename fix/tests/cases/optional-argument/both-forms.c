// likely
#include <linux/api.h>
void f(int *a, int *b)
{
	a = [-new_object(*a)-]{+allocate(sizeof(*a), USUAL)+}; //!
	b = [-new_object(*b, URGENT)-]{+allocate(sizeof(*b), URGENT)+}; //!
}
