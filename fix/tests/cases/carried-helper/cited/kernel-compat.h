{+/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets this driver build on kernels whose interfaces differ. */
#ifndef KERNEL_COMPAT_H
#define KERNEL_COMPAT_H

#include <linux/api.h>
/* From include/linux/api.h of Linux 6.1 (GPL-2.0). */
static inline void settle(int n)
{
	while (n)
		step(n--);
}

#endif
+}