#include <linux/api.h>
struct supply s = {
	.kinds = [-b_kinds-]{+KIND_A+},
};
