// refused: `count` cannot move here
#include <linux/api.h>
struct fan { struct pwm_chip chip; };
int probe(struct fan *fan, struct device *dev)
{
	int count = 1;
	fan->chip.dev = dev; //!
	count = read_count();
	fan->chip.npwm = count;
	return pwmchip_add(&fan->chip);
}
