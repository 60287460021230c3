// refused: which becomes const
#include <linux/api.h>
static void clear(char *to) { *to++ = 0; }
void f(struct dev *d)
{
	clear(d->address); //!
}
