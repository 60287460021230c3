// refused: `2` cannot move here
#include <linux/api.h>
struct fan { struct pwm_chip chip; };
int probe(struct fan *fan, struct device *dev)
{
	fan->chip.dev = dev; //!
	if (dev->id)
		fan->chip.npwm = 2;
	return pwmchip_add(&fan->chip);
}
