// review: older --from
#include <linux/api.h>
static [-int-]{+void+} remove(struct dev *d)
{
	d->a = 0;
[-	return 0;
-]}
struct ops ops = { .remove = remove }; //!
