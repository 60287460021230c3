// likely
#include <linux/api.h>
#include <linux/version.h>
void f(int n)
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 8, 0)
	make([-0, -]n);
#endif
}
