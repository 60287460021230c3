#include <linux/platform_device.h>
#include <linux/pwm.h>
#include "example.h"

static int configure(struct pwm_chip *chip, struct pwm_device *pwm, int duty, int period)
{
	say("configure %d of %d", duty, period);
	return period > 1000 ? -ERANGE : 0;
}

static int turn(struct pwm_chip *chip, struct pwm_device *pwm, enum pwm_polarity polarity)
{
	say("polarity %d, running %d", polarity, pwm_is_enabled(pwm));
	return 0;
}

static int enable(struct pwm_chip *chip, struct pwm_device *pwm)
{
	say("enable at %llu", (u64)pwm_get_duty_cycle(pwm));
	return 0;
}

static void disable(struct pwm_chip *chip, struct pwm_device *pwm)
{
	say("disable");
}

static const struct pwm_ops ops = {
	.config = configure,
	.set_polarity = turn,
	.enable = enable,
	.disable = disable,
};

static const struct pwm_state states[] = {
	{ .period = 100, .duty_cycle = 0 },
	{ .period = 100, .duty_cycle = 40, .enabled = true },
	{ .period = 100, .duty_cycle = 40, .enabled = true, .polarity = PWM_POLARITY_INVERSED },
	{ .period = 2000, .duty_cycle = 40, .enabled = true, .polarity = PWM_POLARITY_INVERSED },
	{ .period = 100, .duty_cycle = 100, .polarity = PWM_POLARITY_INVERSED },
};

static void run(void)
{
	struct platform_device *parent = platform_device_register_simple("dimmer", -1, NULL, 0);
	static struct pwm_chip chip = { .ops = &ops, .base = -1, .npwm = 1 };
	struct pwm_device *pwm;
	int at;

	chip.dev = &parent->dev;
	if (!must(!pwmchip_add(&chip), "add a chip"))
		return;
	pwm = pwm_request_from_chip(&chip, 0, "example");
	for (at = 0; at < ARRAY_SIZE(states); at++)
		say("state %d: %d", at, pwm_apply_state(pwm, &states[at]));
	pwm_put(pwm);
	pwmchip_remove(&chip);
	platform_device_unregister(parent);
}
EXAMPLE(run);
