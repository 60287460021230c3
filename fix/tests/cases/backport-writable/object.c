// likely
#include <linux/api.h>
static [-const -]struct template dial = { 1 };
void f(struct dev *d, int n)
{
	host_alloc(&dial); //!
}
