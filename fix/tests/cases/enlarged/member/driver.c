// exact
#include <linux/api.h>
{+#include "kernel-compat.h"
+}struct pins {
	{+union {
		+}struct gpio_chip chip;{+
		struct gpio_generic_chip driver_in_full;
	};+}
};
int first(struct pins *pins) { return bgpio_init(&pins->chip, 0, 4, 0, 0, 0, 0, 0, 0); } //!
int second(void)
{
	struct gpio_chip *chip = kzalloc(sizeof([-*chip-]{+struct gpio_generic_chip+}));
	return bgpio_init(chip, 0, 4, 0, 0, 0, 0, 0, 0);
}
