// likely
/* GPL */
#include <linux/api.h>

{+#ifndef LIMIT
#define LIMIT 7
#endif

+}int f(void)
{
	return get(LIMIT);
}
