#include <linux/api.h>
int f(void)
{
	u64 c;
	return [-read_long-]{+fetch_quad+}(REG_C, &c);
}
