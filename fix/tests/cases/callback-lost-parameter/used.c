// refused: uses its parameter
#include <linux/api.h>
int run(struct dev *d, struct file *f, int n) { return f->n; }
struct ops o = {
	.run = run, //!
};
