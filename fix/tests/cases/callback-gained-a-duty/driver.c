// review: also call `finish`
#include <linux/api.h>
static int go([-struct dentry-]{+struct file+} *d)
{
	make(d);
	return 0;
}
struct ops o = { .tmpfile = go }; //!
