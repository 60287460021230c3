// likely
#include <linux/api.h>
void f(struct ops *o, long *own)
{
	o->bind((struct [-addr-]{+addr_unsized+} *)own); //!
}
