// review: Return an error
#include <linux/api.h>
[-void-]{+int+} run(struct dev *d)
{
	if (!d)
		return{+ 0+};
	go(d);
{+
	return 0;
+}}
struct ops o = {
	.run = run, //!
};
