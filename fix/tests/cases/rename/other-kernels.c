// likely
#include <linux/api.h>
#include <linux/version.h>
void f(struct dev *d, int n)
{
	go();
#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 0, 0)
	old(3, 4);
#else
	[-old-]{+older+}(5, 6);
#endif
#ifdef HAVE_OLD
	old(7, 8);
#endif
#if 0
	old(9, 0);
#endif
}
