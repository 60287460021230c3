// refused: change the values
#include <linux/api.h>
int run(struct dev *d) { return 0; }
struct ops o = {
	.run = run, //!
};
