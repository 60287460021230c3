// refused: OPEN_QUIET
#include <linux/api.h>
void f(struct dev *d, int n)
{
	open_dev(OPEN_QUIET); //!
}
