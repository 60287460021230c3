// likely
#include <linux/api.h>
[-int-]{+long+} run(struct dev *d[-, long *count-])
{
	[-*count =-]{+return+} d->n;
[-
	return 0;
-]}
struct ops o = {
	.run = run, //!
};
