// review: was started
#include <linux/api.h>
{+#include <linux/version.h>
+}int f(void *dial)
{
{+#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 2, 0)
	return status_of(dial);
#else
+}	return start(dial); //!
{+#endif
+}}
