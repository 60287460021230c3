#include <linux/api.h>
struct supply s = {
	.kinds = [-a_kinds-]{+KIND_A+},
};
