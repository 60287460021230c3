// refused: no rule follows
#include <linux/api.h>
void f(struct dev *d, int n)
{
	set(1); //!
}
