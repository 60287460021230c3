// likely
#include <linux/api.h>
int run(struct dev *d{+, int arg2+}) { int flags = 1; return flags; }
struct ops o = {
	.run = run, //!
};
