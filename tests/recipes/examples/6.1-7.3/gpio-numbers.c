#include <linux/gpio.h>
#include <linux/gpio/driver.h>
#include "example.h"

static int make_input(struct gpio_chip *chip, unsigned int line)
{
	say("%u in", line);
	return 0;
}

static int make_output(struct gpio_chip *chip, unsigned int line, int value)
{
	say("%u out at %d", line, value);
	return 0;
}

static int get(struct gpio_chip *chip, unsigned int line)
{
	return 0;
}

static struct gpio_chip lines = {
	.label = "lines", .base = -1, .ngpio = 3,
	.direction_input = make_input, .direction_output = make_output, .get = get,
};

static int has_label(struct gpio_chip *chip, void *label)
{
	return !strcmp(chip->label, label);
}

static void run(void)
{
	int line;

	must(!gpiochip_add_data(&lines, NULL), "add");
	say("found %d, not %d", gpiochip_find("lines", has_label) == &lines, !gpiochip_find("", has_label));
	gpio_request_one(lines.base, GPIOF_DIR_IN, "a");
	gpio_request_one(lines.base + 1, GPIOF_DIR_OUT | GPIOF_INIT_LOW, "b");
	gpio_request_one(lines.base + 2, GPIOF_DIR_OUT | GPIOF_INIT_HIGH, "c");
	for (line = 0; line < 3; line++)
		gpio_free(lines.base + line);
	gpiochip_remove(&lines);
}
EXAMPLE(run);
