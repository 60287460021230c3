// review: may be gone
#include <linux/api.h>
int f(void)
{
	return [-peek-]{+borrow+}();
}
