// likely
#include <linux/api.h>
[-void-]{+int+} run(struct dev *d)
{
	go(d);
{+
	return 0;
+}}
struct ops o = {
	.run = run, //!
};
