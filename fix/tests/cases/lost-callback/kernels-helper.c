// likely
#include <linux/api.h>
struct ops o = {
	.open = NULL,
[-	.poll = helper, //!
-]};
