// likely
#include <linux/api.h>
void f(struct dev *d, int n)
{
	if ([-get_dev(n, &d)-]{+!(d = fetch_dev(n))+}) go(); //!
}
