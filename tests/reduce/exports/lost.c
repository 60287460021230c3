#include <linux/module.h>
#include <linux/version.h>

#define LOST(n) ({ extern int lost_##n(void); lost_##n(); })

int usb_stor_resume(void *interface);
int snp_shutdown(void);
int lost_start(void);

int lost_start(void)
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(7, 3, 0)
	snp_shutdown();
#endif
	/* modpost lists ten undefined symbols, and only counts the rest. */
	LOST(a), LOST(b), LOST(c), LOST(d), LOST(e), LOST(f);
	LOST(g), LOST(h), LOST(i), LOST(j), LOST(k), LOST(l);
	return usb_stor_resume(NULL);
}

MODULE_DESCRIPTION("Uses symbols that are in a namespace, or not exported");
MODULE_LICENSE("GPL");
