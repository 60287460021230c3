// refused: CHIP_COUNT
#include <linux/api.h>
void f(struct dev *d, int n)
{
	n = CHIP_B; //!
}
