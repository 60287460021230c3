#define __iomem
struct device { int id; };
struct gpio_chip { int base; };
void *kzalloc(int size);
void *kcalloc(int count, int size);
[-int bgpio_init(struct gpio_chip *chip, struct device *dev, unsigned long size, void *in, void *set,
	       void *clear, void *to_out, void *to_in, unsigned long flags);-]
{+struct gpio_generic_chip { struct gpio_chip gc; int lock; };
struct gpio_generic_chip_config { int sz; };
struct gpio_generic_chip *to_gpio_generic_chip(struct gpio_chip *gc);
int gpio_generic_chip_init(struct gpio_generic_chip *chip, struct gpio_generic_chip_config *config);+}
