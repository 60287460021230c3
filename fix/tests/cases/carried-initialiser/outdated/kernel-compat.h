{+/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets this driver build on kernels whose interfaces differ. */
#ifndef KERNEL_COMPAT_H
#define KERNEL_COMPAT_H

#include <linux/api.h>
/* From include/linux/api.h of Linux 6.1 (under the licence of that file). */
static inline void lamp_init(struct lamp *l) { l->a = 0; l->b = 0; l->c = 0; }

#endif
+}