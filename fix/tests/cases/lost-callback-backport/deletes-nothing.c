// refused
#include <linux/api.h>
struct ops o = {
	.poll = helper, //!
};
