// refused: becomes const
#include <linux/api.h>
char *run(struct dev *d) { d->a = 1; return 0; }
struct ops o = {
	.run = run, //!
};
