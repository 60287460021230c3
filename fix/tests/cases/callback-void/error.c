// review: no longer takes the result
#include <linux/api.h>
[-int-]{+void+} run(struct dev *d) { [-return -]stop(d); }
struct ops o = {
	.run = run, //!
};
