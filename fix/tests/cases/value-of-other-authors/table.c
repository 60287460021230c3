// refused
#include <linux/api.h>
struct supply s = {
	.kinds = own_kinds, //!
};
