#include <linux/device.h>
#include <linux/pwm.h>
#include "example.h"

static int apply(struct pwm_chip *chip, struct pwm_device *pwm, const struct pwm_state *state)
{
	u64 *periods = pwmchip_get_drvdata(chip);

	periods[pwm->hwpwm] = state->period;
	say("%s: %llu %llu, held %d", dev_name(pwmchip_parent(chip)), periods[0], periods[1],
	    module_refcount(THIS_MODULE));
	return 0;
}

static const struct pwm_ops operations = { .apply = apply };

static void run(void)
{
	struct device *parent = root_device_register("dimmer");
	struct pwm_chip *chip;

	devres_open_group(parent, parent, GFP_KERNEL);
	chip = devm_pwmchip_alloc(parent, 2, 2 * sizeof(u64));
	chip->ops = &operations;
	must(!pwmchip_add(chip), "add the chip");
	shell("cd /sys/class/pwm/*; cat npwm; echo 1 >export; echo 700 >pwm1/period; echo 1 >unexport");
	pwmchip_remove(chip);
	devres_release_group(parent, parent);
	root_device_unregister(parent);
}
EXAMPLE(run);
