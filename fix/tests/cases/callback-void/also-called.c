// review: no longer takes the result
#include <linux/api.h>
int run(struct dev *d) { return 0; }
int g(void) { return run(0); }
{+static void run_as_run(struct dev *d)
{
	run(d);
}

+}struct ops o = {
	.run = [-run-]{+run_as_run+}, //!
};
