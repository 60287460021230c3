// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	n = [-get_dev(n, &d)-]{+(d = fetch_dev(n)) ? 0 : -ENODEV+}; //!
}
