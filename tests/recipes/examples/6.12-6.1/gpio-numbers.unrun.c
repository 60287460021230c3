/* It needs a pin controller. */
#include <linux/gpio/driver.h>
#include <linux/pinctrl/consumer.h>
#include "example.h"

int try_line(struct gpio_chip *chip, unsigned int line);

int try_line(struct gpio_chip *chip, unsigned int line)
{
	int status = pinctrl_gpio_request(chip, line);

	if (!status)
		pinctrl_gpio_free(chip, line);
	return status;
}
