#include <linux/platform_device.h>
#include <linux/pwm.h>
#include "example.h"

struct dimmer {
	int mark;
	struct pwm_chip chip;
};

static int apply(struct pwm_chip *chip, struct pwm_device *pwm, const struct pwm_state *state)
{
	struct dimmer *dimmer = container_of(chip, struct dimmer, chip);

	say("%s, mark %d: period %llu", dev_name(chip->dev), dimmer->mark, state->period);
	return 0;
}

static const struct pwm_ops ops = { .apply = apply };

static int probe(struct platform_device *pdev)
{
	struct dimmer *dimmer = devm_kzalloc(&pdev->dev, sizeof(*dimmer), GFP_KERNEL);

	dimmer->mark = 42;
	dimmer->chip.dev = &pdev->dev;
	dimmer->chip.ops = &ops;
	dimmer->chip.npwm = 2;
	return devm_pwmchip_add(&pdev->dev, &dimmer->chip);
}

static struct platform_driver driver = { .probe = probe, .driver.name = "dimmer" };

static void run(void)
{
	struct platform_device *pdev = platform_device_register_simple("dimmer", -1, NULL, 0);

	must(!platform_driver_register(&driver), "register");
	shell("cd /sys/class/pwm/*; cat npwm; echo 1 >export; echo 500 >pwm1/period; echo 1 >unexport");
	platform_driver_unregister(&driver);
	platform_device_unregister(pdev);
}
EXAMPLE(run);
