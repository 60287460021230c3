// refused: No example
#include <linux/api.h>
void f(struct dev *d, int n)
{
	n = has_cache(d); //!
}
