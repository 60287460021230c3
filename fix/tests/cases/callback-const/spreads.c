// likely
#include <linux/api.h>
static int peek({+const +}struct dev *d) { return d->a; }
static {+const +}char *run({+const +}struct dev * d) { peek(d); return 0; }
struct ops o = {
	.run = run, //!
};
