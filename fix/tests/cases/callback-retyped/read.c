// refused: old type
#include <linux/api.h>
int run(struct addr *a) { return a->family; }
struct ops o = {
	.run = run, //!
};
