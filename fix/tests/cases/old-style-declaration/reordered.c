// exact
#include <linux/api.h>
[-const static-]{+static const+} int most = 4; //!
static [-void inline-]{+inline void+} f(struct dev *d) //!
{
	d->a = most;
}
