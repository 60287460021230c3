// likely
#include <linux/api.h>
#include <linux/version.h>
{+#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 4, 0)
#define MAKE(n) \
	make(n)
#else
+}#define MAKE(n) \
	make(0, n)
{+#endif
+}