// likely
#include <linux/api.h>
void f(struct dev *d)
{
	named({+d, +}"%s-%d", "a", 1); //!
	named({+d, +}"a"); //!
}
