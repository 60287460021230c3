{+/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets this driver build on kernels whose interfaces differ. */
#ifndef KERNEL_COMPAT_H
#define KERNEL_COMPAT_H

#include <linux/api.h>
/* From include/linux/api.h of Linux 6.12 (under the licence of that file). */
#define REG_WAKE 17

#endif
+}