// refused: `dev->id` cannot move here
#include <linux/api.h>
struct fan { struct pwm_chip chip; };
int probe(struct fan *fan, struct device *dev)
{
	fan->chip.dev = dev; //!
	if (!dev)
		return -1;
	fan->chip.npwm = dev->id;
	return pwmchip_add(&fan->chip);
}
