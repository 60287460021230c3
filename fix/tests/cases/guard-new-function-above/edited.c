// likely
#include <linux/api.h>
{+#include <linux/version.h>
+}
{+#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 4, 0)
static int start_limit(void)
{
	return 7;
}

static int start(long n)
#else
+}static int start(int n)
{+#endif
+}{
	return n;
}
