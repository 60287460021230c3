// review: Only its type says
#include <linux/api.h>
static int get(struct [-config-]{+state+} *c)
{
	return height_of(c) * c->{+pads->+}width;
}
struct ops o = { .get = get }; //!
