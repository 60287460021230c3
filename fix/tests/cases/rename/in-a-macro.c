// likely
#include <linux/api.h>
#define GO(n) \
	[-old-]{+older+}(n, 1)
