// likely
#include <linux/api.h>
#include <linux/version.h>
void f(int n)
{
#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 0, 0)
	make(0, 0, n);
{+#elif LINUX_VERSION_CODE >= KERNEL_VERSION(6, 4, 0)
	make(n);
+}#else
	make(0, n);
#endif
}
