#include <linux/api.h>
int f(void)
{
	u64 b;
	return [-read_long-]{+fetch_quad+}(REG_B, &b);
}
