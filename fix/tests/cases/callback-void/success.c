// likely
#include <linux/api.h>
static [-int-]{+void+} __exit run(struct dev *d)
{
	if (!d)
		return[- 0-];
	go(d);
[-
	return 0;
-]}
struct ops o = {
	.run = run, //!
};
