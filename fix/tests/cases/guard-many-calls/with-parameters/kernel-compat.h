{+/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets this driver build on kernels whose interfaces differ. */
#ifndef KERNEL_COMPAT_H
#define KERNEL_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
#ifndef release
#define release(...) drop(__VA_ARGS__)
#endif
#endif

#endif
+}