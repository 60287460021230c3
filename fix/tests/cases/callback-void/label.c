// likely
#include <linux/api.h>
[-int-]{+void+} run(struct dev *d)
{
	goto out;
out:
	return[- 0-];
}
struct ops o = {
	.run = run, //!
};
