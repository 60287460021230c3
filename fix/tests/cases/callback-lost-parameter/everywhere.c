// likely
#include <linux/api.h>
static int run(struct dev *, [-struct file *, -]int);
int g(void) { return run(0, [-NULL, -]1); }
static int run(struct dev *d, [-struct file *f, -]int n) { return n; }
struct ops o = {
	.run = run, //!
};
