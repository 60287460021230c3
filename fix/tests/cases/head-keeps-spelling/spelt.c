// likely
#include <linux/api.h>

static int start(const unsigned int size, [-int-]{+long+} n)
{
	return n < size;
}
