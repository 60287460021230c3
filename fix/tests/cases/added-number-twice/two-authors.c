// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	set(1{+, 200+}); //!
}
