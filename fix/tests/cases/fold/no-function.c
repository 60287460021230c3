// refused: no rule fits
#include <linux/api.h>
void f(struct dev *d, int n)
{
	timer_init(&beat, 1); //!
}
