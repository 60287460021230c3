// refused: no rule fits
#include <linux/api.h>
int f(void)
{
	return F_SG | F_LOCAL; //!
}
