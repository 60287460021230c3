{+/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets this driver build on kernels whose interfaces differ. */
#ifndef KERNEL_COMPAT_H
#define KERNEL_COMPAT_H

#include <linux/api.h>
/* From include/linux/api.h of Linux 6.12 (under the licence of that file). */
static inline int is_idle(struct dev *d)
{
	if (!d)
		return 1;
	return !d->busy;
}

#endif
+}