// likely
#include <linux/api.h>
#include <linux/version.h>
#ifndef ONCE
#define ONCE
void f(int n)
{
{+#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 4, 0)
	make(n);
#else
+}	make(0, n);
{+#endif
+}}
#endif
