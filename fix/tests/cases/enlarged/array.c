// refused: relies on the size
#include <linux/api.h>
int probe(void)
{
	struct gpio_chip *chips = kcalloc(2, sizeof(*chips));
	return bgpio_init(&chips[1], 0, 4, 0, 0, 0, 0, 0, 0); //!
}
