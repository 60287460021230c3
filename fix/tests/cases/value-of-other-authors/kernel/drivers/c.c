#include <linux/api.h>
struct supply s = {
	.kinds = [-c_kinds-]{+KIND_A+},
};
