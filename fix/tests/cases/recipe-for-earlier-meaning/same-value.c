// exact
#include <linux/api.h>
int limit(void)
{
	return [-MAX_ORDER-]{+NR_PAGE_ORDERS+}; //!
}
