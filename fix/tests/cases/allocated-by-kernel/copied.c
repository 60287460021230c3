// refused: `return sizeof(fan->chip);`: no rule fits it
#include <linux/api.h>
struct fan { struct pwm_chip chip; };
int probe(struct fan *fan, struct device *dev)
{
	fan->chip.dev = dev; //!
	fan->chip.npwm = 1;
	return sizeof(fan->chip);
}
