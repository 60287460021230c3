{+/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets this driver build on kernels whose interfaces differ. */
#ifndef KERNEL_COMPAT_H
#define KERNEL_COMPAT_H

#include <linux/api.h>
/* Sets up the larger struct that the chip is the first member of. */
static inline int bgpio_init(struct gpio_chip *chip, struct device *dev, unsigned long sz,
			     void __iomem *dat, void __iomem *set, void __iomem *clr,
			     void __iomem *dirout, void __iomem *dirin, unsigned long flags)
{
	struct gpio_generic_chip_config config = {
		.dev = dev, .sz = sz, .dat = dat, .set = set, .clr = clr,
		.dirout = dirout, .dirin = dirin, .flags = flags,
	};

	return gpio_generic_chip_init(to_gpio_generic_chip(chip), &config);
}

#endif
+}