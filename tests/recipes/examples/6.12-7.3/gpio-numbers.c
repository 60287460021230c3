#include <linux/gpio.h>
#include "example.h"

static const struct gpio lines[] = { { 9999, GPIOF_IN, "absent" } };

static void run(void)
{
	say("%s: %d", lines[0].label, gpio_request_one(lines[0].gpio, lines[0].flags, lines[0].label));
}
EXAMPLE(run);
