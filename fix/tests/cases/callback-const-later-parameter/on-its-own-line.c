// likely
#include <linux/api.h>
static int run(int n,
	       {+const +}struct dev *d)
{
	return d->a;
}
struct ops o = {
	.run = run, //!
};
