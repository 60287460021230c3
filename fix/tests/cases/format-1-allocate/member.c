// review: `chip` is allocated here
#include <linux/api.h>
struct fan { int speed; struct pwm_chip {+*+}chip; };
static int speed(struct pwm_chip *c)
{
	struct fan *fan = [-container_of(c, struct fan, chip)-]{+pwmchip_get_drvdata(c)+};
	return fan->speed + [-c->dev-]{+pwmchip_parent(c)+}->id;
}
int probe(struct fan *fan, struct device *dev)
{
{+	fan->chip = devm_pwmchip_alloc(dev, 2, 0);
	if (IS_ERR(fan->chip))
		return PTR_ERR(fan->chip);
	pwmchip_set_drvdata(fan->chip, fan);
+}	fan->chip[-.-]{+->+}mode = 1;
[-	fan->chip.dev = dev; //!
	fan->chip.npwm = 2;
-]	return pwmchip_add([-&-]fan->chip);
}
