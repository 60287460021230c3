#include <linux/api.h>
int f(void)
{
	u64 a;
	return [-read_long-]{+fetch_quad+}(REG_A, &a);
}
