// likely
#include <linux/api.h>
int limit(void)
{
	return [-MAX_ORDER-]{+MAX_PAGE_ORDER+}; //!
}
