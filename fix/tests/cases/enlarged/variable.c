// refused: not a plain member
#include <linux/api.h>
static struct gpio_chip chip;
int probe(void) { return bgpio_init(&chip, 0, 4, 0, 0, 0, 0, 0, 0); } //!
